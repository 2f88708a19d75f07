#pragma once

// What a measurement returns: tables of named columns, in the scene's units.

#include <algorithm>
#include <functional>
#include <optional>

#include "particles/unit_powers.h"
#include "sombrero/core/particles.h"
#include "sombrero/core/units.h"

namespace sombrero::analysis {

struct Unit {
  UnitPowers powers = {};       // of the scene's units, with a volume given as lengths
  std::string_view fixed = {};  // the label of a unit that is the same in every physical system

  /// Such as "Msun/kpc^3". Empty if the system has no physical scale.
  [[nodiscard]] std::string label(const Units& units) const;
};
inline constexpr Unit kMassUnit{{.mass = 1}}, kLengthUnit{{.length = 1}}, kSpeedUnit{{.speed = 1}},
    kTimeUnit{{.time = 1}}, kEnergyUnit{{.mass = 1, .speed = 2}}, kStarFormationUnit{.fixed = "Msun/yr"},
    kAngleUnit{.fixed = "degrees"};

struct Column {
  std::string name;
  Unit unit;
  std::vector<double> values;               // row by row
  std::vector<std::string> parts = {};      // the headings of a vector's elements; empty for a single number
  std::optional<Component> component = {};  // if it describes only one
  bool is_integer = false;
  bool applies = true;  // false for a scalar that means nothing in this run, which logs and plots leave out
  std::vector<std::int64_t> ids = {};  // the values again, if they are ids, which may not fit a float64

  [[nodiscard]] std::size_t width() const { return std::max<std::size_t>(parts.size(), 1); }
  [[nodiscard]] double at(std::size_t row, std::size_t part = 0) const {
    return values[row * width() + part];
  }
  [[nodiscard]] std::int64_t integer_at(std::size_t row) const {
    return ids.empty() ? static_cast<std::int64_t>(values[row]) : ids[row];
  }
  /// Its name in a flat table, such as "density_disc" or "momentum_x".
  [[nodiscard]] std::string heading(std::size_t part = 0) const;
};

/// The headings of a vector's elements: `prefix` followed by x, y and z.
std::vector<std::string> axis_headings(const std::string& prefix);

Column id_column(const std::string& name, std::vector<std::int64_t> ids);

/// One member of each record.
template <class Record, class Number>
Column column_of(const std::string& name, Unit unit, const std::vector<Record>& records,
                 Number Record::*member) {
  Column column{.name = name, .unit = unit, .is_integer = std::is_integral_v<Number>};
  for (const Record& record : records) column.values.push_back(static_cast<double>(record.*member));
  return column;
}

/// The same for a vector, whose headings start with `prefix`.
template <class Record>
Column column_of(const std::string& name, Unit unit, const std::vector<Record>& records, Vec3 Record::*member,
                 const std::string& prefix) {
  Column column{name, unit, {}, axis_headings(prefix)};
  for (const Record& record : records) {
    for (int axis = 0; axis < 3; ++axis) column.values.push_back((record.*member)[axis]);
  }
  return column;
}

/// Columns with equally many rows.
struct Table {
  std::string name;
  std::vector<Column> columns;

  [[nodiscard]] std::size_t rows() const;
  /// The first column of that name, or null.
  [[nodiscard]] const Column* find(std::string_view column) const;
  /// The same, but throws Failure if there is none.
  [[nodiscard]] const Column& at(std::string_view column) const;
  /// With each vector's elements side by side.
  [[nodiscard]] std::vector<std::string> headings() const;

  void keep_rows(const std::function<bool(std::size_t)>& keeps);
  /// If `more` has other columns, it replaces this table.
  void append(const Table& more);
};

struct Result {
  Table scalars = {};              // one row
  std::vector<Table> tables = {};  // the first is written as CSV, and the last that has rows is printed
  Table per_particle = {};         // only for Python
  std::string heading = {};        // a line to print before the table
  std::string footnote = {};       // and one after it
  std::vector<std::string> notes = {};

  /// Throws Failure if there is none of that name.
  [[nodiscard]] const Table& table(std::string_view name) const;
};

}  // namespace sombrero::analysis
