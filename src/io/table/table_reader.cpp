#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/particle_checks.h"
#include "io/table/sky_columns.h"
#include "io/table/table.h"
#include "io/table/table_cells.h"
#include "io/table/table_layout.h"
#include "particles/columns.h"
#include "platform/text.h"
#include "sombrero/core/errors.h"

namespace sombrero::io {
namespace {

using Field = TableColumns::Field;

/// Checks a table's numbers, to be sure that a comma in them is a decimal mark.
class DecimalMarks {
 public:
  void take_comma_as_decimal() { comma_is_decimal_ = true; }

  void see_points(std::string_view cell, std::size_t line) {
    if (first_point_.line == 0 && cell.find('.') != std::string_view::npos)
      first_point_ = {std::string(cell), line};
  }

  void see_commas(std::string_view cell, std::size_t line) {
    if (comma_is_decimal_ && first_comma_.line > 0) return;
    const std::size_t comma = cell.find(',');
    if (comma == std::string_view::npos) return;
    if (first_comma_.line == 0) first_comma_ = {std::string(cell), line};
    const std::size_t first_digit = cell.find_first_of("0123456789");
    const bool could_group = cell.size() - comma == 4 && comma > first_digit && comma - first_digit <= 3 &&
                             cell[first_digit] != '0';
    comma_is_decimal_ = comma_is_decimal_ || !could_group;
  }

  /// Throws InputError if marks were mixed, or every comma could separate thousands.
  void check(std::string_view source) const {
    if (first_comma_.line == 0) return;
    if (first_point_.line > 0) {
      throw InputError(
          "{}:{}: '{}' has a comma but '{}' on line {} has a point; use one decimal mark and no thousands "
          "separators",
          source, first_comma_.line, first_comma_.cell, first_point_.cell, first_point_.line);
    }
    if (!comma_is_decimal_) {
      throw InputError(
          "{}:{}: the comma in '{}' may mark decimals or thousands; remove it, or add the line "
          "'# decimal = comma'",
          source, first_comma_.line, first_comma_.cell);
    }
  }

 private:
  struct Occurrence {
    std::string cell;
    std::size_t line = 0;
  };

  Occurrence first_point_;
  Occurrence first_comma_;
  bool comma_is_decimal_ = false;
};

class TableReader {
 public:
  explicit TableReader(const InputFile& file) : rows_(LineReader(file)), table_(file.name()) {}

  ParticleFile read(std::string_view given_columns) {
    const LineReader::Survey survey = rows_.lines().survey();
    if (survey.is_binary)
      throw InputError("{}: this is a binary file, but not GADGET, HDF5, TIPSY or NumPy", table_.source());
    preamble_ = read_preamble(rows_, given_columns, table_);
    if (preamble_.has_decimal_comma) marks_.take_comma_as_decimal();
    layout_ = choose_layout(preamble_, rows_, given_columns, table_);
    check_count(survey.lines, table_.source());
    table_.particles().reserve(survey.lines);
    try {
      read_rows();
      marks_.check(table_.source());
      check_stated_counts();
      ParticleFile file = table_.finish(layout_.columns, preamble_.line_on_units);
      preamble_.physics.label_galaxies(file.snapshot.particles);
      return file;
    } catch (const InputError& error) {
      throw table_.with_guess(error);
    }
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    refuse_line(table_.source(), rows_.line_number(), cause);
  }

  void read_rows() {
    rows_.start_parsing(layout_);
    do {
      const TableRow& row = rows_.row();
      const bool is_comment_line = is_comment(row.text);
      if (is_comment_line ? states_another_time(row.text)
                          : row.cells.size() < layout_.columns.count() && starts_another_time(row.text)) {
        return table_.warn(fmt::format(
            "line {} starts another set of particles, so it holds several times; only the first is read",
            rows_.line_number()));
      }
      if (!is_comment_line && !is_empty_row(row.text) && row.text != preamble_.header.text)
        read_row(whole_row());
    } while (rows_.advance());
  }

  bool states_another_time(std::string_view comment) {
    const std::optional<double> time = time_stated_in(comment);
    return time && *time != table_.file().snapshot.time;
  }

  /// Whether the line looks like the first line of counts, and all the counted rows have been read.
  bool starts_another_time(std::string_view line) {
    return !preamble_.counts.empty() && line_that_counts_rows() != nullptr &&
           numbers_of_line(line).size() == numbers_of_line(preamble_.counts[0].text).size();
  }

  /// The line that has the number of rows, either as one number or as a count for each kind of particle.
  const TableLine* line_that_counts_rows() {
    const auto count = static_cast<double>(table_.particles().size());
    for (const TableLine& line : preamble_.counts) {
      const std::vector<double> numbers = numbers_of_line(line.text);
      if (std::ranges::count(numbers, count) > 0 || std::reduce(numbers.begin(), numbers.end()) == count)
        return &line;
    }
    return nullptr;
  }

  void check_stated_counts() {
    const std::size_t count = table_.particles().size();
    if (count > 0 && static_cast<double>(count) < preamble_.stated_count) {
      const std::string lack =
          fmt::format("it has {} of the {} particles that its heading counts", count, preamble_.stated_count);
      if (!rows_.lines().line_was_ended()) fail(lack + ", and stops in mid-line, so it seems cut short");
      table_.warn(lack);
    }
    const TableLine* const counting = line_that_counts_rows();
    for (const TableLine& line : preamble_.counts) {
      const std::string text = fmt::format("'{}'", cut_short(line.text, 40));
      if (counting != nullptr) {
        table_.note(fmt::format("line {}, {}, {}, and is skipped", line.number, text,
                                &line == counting ? "counts the rows" : "is shorter than a row"));
        continue;
      }
      const std::string fault =
          fmt::format("{} is shorter than a row, and does not count the {} rows", text, count);
      if (preamble_.counts_must_match)
        refuse_line(table_.source(), line.number, fault + "; if it is a heading, put # before it");
      table_.warn(fmt::format("line {} is skipped: {}", line.number, fault));
    }
  }

  double number_in(const TableRow& row, Field field) {
    const TableColumns& columns = layout_.columns;
    if (!columns.has(field)) return 0;
    return checked_number(row, columns.index(field), row.numbers[field].value_or(NAN),
                          columns.standard_name(field));
  }

  /// `number` is what the cell at `index` was parsed as. Only a catalogue may lack it, which gives NaN.
  double checked_number(const TableRow& row, std::size_t index, double number, std::string_view name) {
    const TableColumns& columns = layout_.columns;
    const std::string_view cell = index < row.cells.size() ? row.cells[index] : "";
    if (std::isnan(number) && columns.is_catalogue() && is_missing_value(cell)) return NAN;
    if (index >= row.cells.size())
      fail(fmt::format("{} is missing: the row has {} cells, not {}", name, row.cells.size(),
                       columns.count()));
    if (!std::isfinite(number))
      fail(fmt::format("{} is '{}', not a finite number", name, cut_short(cell, 40)));
    if (!is_usable(number))
      fail(fmt::format("{} is {:g}, and the limit is {:g}", name, number, kLargestValue));
    if (may_have_commas_) marks_.see_commas(cell, rows_.line_number());
    marks_.see_points(cell, rows_.line_number());
    return number;
  }

  /// A quoted cell may hold line breaks, and then its row takes in the lines that follow.
  const TableRow& whole_row() {
    const auto has_odd_quotes = [](std::string_view text) { return std::ranges::count(text, '"') % 2 == 1; };
    const std::vector<std::string_view>& cells = rows_.row().cells;
    if (cells.empty() || !cells.back().starts_with('"') || !has_odd_quotes(cells.back())) return rows_.row();
    joined_ = rows_.line();
    do {
      if (!rows_.advance()) refuse_line(table_.source(), joined_.number, "a quoted cell is never closed");
      joined_.text.append(" ").append(rows_.row().text);
    } while (!has_odd_quotes(rows_.row().text));
    table_.note(
        fmt::format("a quoted cell joins lines {} to {} into one row", joined_.number, rows_.line_number()));
    joined_row_.text = joined_.text;
    joined_row_.parse(layout_);
    return joined_row_;
  }

  /// In a space-separated row, a missing value shifts the later values into the wrong columns.
  void check_width(const std::vector<std::string_view>& cells) {
    const std::size_t columns = layout_.columns.count();
    if (cells.size() > columns && !is_comment(cells[columns]))
      fail(fmt::format("the row has {} cells, but there are {} columns", cells.size(), columns));
    if (cells.size() >= columns) {
      has_full_row_ = true;
    } else if (short_line_ == 0 && layout_.separator == ' ') {
      short_line_ = rows_.line_number();
    }
    if (!has_full_row_ || short_line_ == 0 || std::exchange(noticed_short_line_, true)) return;
    table_.warn(fmt::format(
        "line {} has fewer cells than other rows; the missing ones are taken to be its last", short_line_));
  }

  void read_row(const TableRow& row) {
    const TableColumns& columns = layout_.columns;
    const std::vector<std::string_view>& cells = row.cells;
    // ECSV writes a missing value as "". Without such marks, there is no telling which values a row lacks.
    const bool omits_cells = layout_.separator == ' ' && cells.size() < columns.count();
    if (columns.is_catalogue() && omits_cells && !row.text.ends_with("\"\"") && !has_total_label(cells))
      fail(fmt::format("the row has {} cells, not {}; write null for each missing value", cells.size(),
                       columns.count()));
    if (!columns.is_catalogue() || !omits_cells) check_width(cells);
    if (has_total_label(cells))
      return table_.note(fmt::format("line {} is labelled as a total, and is skipped", rows_.line_number()));
    // In a comma-separated row, only a quoted cell can hold a comma.
    may_have_commas_ = row.text.find(layout_.separator == ',' ? '"' : ',') != std::string_view::npos;
    const auto cell_at = [&](std::size_t index) { return index < cells.size() ? cells[index] : ""; };
    const auto number = [&](Field field) { return number_in(row, field); };
    const double mass = number(Field::kMass);
    if (mass < 0) fail(fmt::format("mass is {}; it cannot be negative", mass));
    const Vec3 x{number(Field::kX), number(Field::kY), number(Field::kZ)};
    const Vec3 v{number(Field::kVx), number(Field::kVy), number(Field::kVz)};
    table_.particles().add(mass, x, v);
    if (columns.has(Field::kId)) table_.set_id(cell_at(columns.index(Field::kId)));
    if (columns.has(Field::kComponent)) table_.set_component(cell_at(columns.index(Field::kComponent)));
    if (columns.has(Field::kTime)) table_.set_time(cell_at(columns.index(Field::kTime)));
    for (const auto& [name, index] : columns.optional()) {
      const double value = cell_number(cell_at(index)).value_or(NAN);
      make_optional_column(table_.particles(), name).back() =
          index == columns.parallax() ? checked_number(row, index, value, name) : value;
    }
  }

  TableRows rows_;
  TableParticles table_;
  TablePreamble preamble_;
  TableLayout layout_;
  TableLine joined_;
  TableRow joined_row_;
  DecimalMarks marks_;
  std::size_t short_line_ = 0;
  bool has_full_row_ = false;
  bool may_have_commas_ = true;
  bool noticed_short_line_ = false;
};

}  // namespace

ParticleFile read_table(const InputFile& file, std::string_view columns) {
  return TableReader(file).read(columns);
}

}  // namespace sombrero::io
