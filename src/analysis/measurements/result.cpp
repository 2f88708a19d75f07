#include "analysis/measurements/result.h"

#include "scene/fields.h"
#include "sombrero/core/errors.h"

namespace sombrero::analysis {

std::string Unit::label(const Units& units) const {
  return fixed.empty() || units.length.empty() ? unit_label(powers, units) : std::string(fixed);
}

std::string Column::heading(std::size_t part) const {
  const std::string& own = parts.empty() ? name : parts[part];
  return component ? fmt::format("{}_{}", own, name_of(*component)) : own;
}

std::vector<std::string> axis_headings(const std::string& prefix) {
  return {prefix + "x", prefix + "y", prefix + "z"};
}

Column id_column(const std::string& name, std::vector<std::int64_t> ids) {
  Column column{.name = name, .values = {ids.begin(), ids.end()}, .is_integer = true};
  column.ids = std::move(ids);
  return column;
}

std::size_t Table::rows() const {
  return columns.empty() ? 0 : columns[0].values.size() / columns[0].width();
}

const Column* Table::find(std::string_view column) const {
  const auto found = std::ranges::find(columns, column, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

const Column& Table::at(std::string_view column) const {
  if (const Column* const found = find(column)) return *found;
  throw Failure("a measurement has no column {}", column);
}

std::vector<std::string> Table::headings() const {
  std::vector<std::string> all;
  for (const Column& column : columns) {
    for (std::size_t part = 0; part < column.width(); ++part) all.push_back(column.heading(part));
  }
  return all;
}

void Table::keep_rows(const std::function<bool(std::size_t)>& keeps) {
  std::vector<Column> kept = columns;  // `keeps` may read this table
  for (std::size_t k = 0; k < columns.size(); ++k) {
    kept[k].values.clear();
    for (std::size_t i = 0; i < columns[k].values.size(); ++i) {
      if (keeps(i / columns[k].width())) kept[k].values.push_back(columns[k].values[i]);
    }
  }
  columns = std::move(kept);
}

void Table::append(const Table& more) {
  if (headings() != more.headings()) {
    columns = more.columns;
    return;
  }
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const std::vector<double>& values = more.columns[k].values;
    columns[k].values.insert(columns[k].values.end(), values.begin(), values.end());
  }
}

const Table& Result::table(std::string_view name) const {
  const auto found = std::ranges::find(tables, name, &Table::name);
  if (found == tables.end()) throw Failure("a measurement has no table {}", name);
  return *found;
}

}  // namespace sombrero::analysis
