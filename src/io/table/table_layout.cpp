#include "io/table/table_layout.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/table/sky_columns.h"
#include "io/table/table_cells.h"

namespace sombrero::io {
namespace {

using ColumnNames = std::vector<ColumnName>;

std::vector<std::size_t> named_indices(const ColumnNames& names) {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (!names[index].text.empty()) indices.push_back(index);
  }
  return indices;
}

/// Joins units to their names in space-separated headers such as "x kpc y kpc" and "x / kpc".
ColumnNames with_units_joined(const ColumnNames& names) {
  const TableColumns columns(names);
  ColumnNames joined;
  std::optional<std::size_t> awaiting;  // the column whose unit may come next
  for (std::size_t index = 0; index < names.size(); ++index) {
    const ColumnName& name = columns.names()[index];
    const std::optional<Dimension> awaited =
        awaiting ? TableColumns::dimension_of(columns.field_at(*awaiting)) : std::nullopt;
    if (awaited && name.text == "/") continue;
    if (awaited && unit_named(name.text, *awaited)) {
      joined.back().unit = name.text;
      awaiting.reset();
    } else {
      joined.push_back(name);
      awaiting = index;
    }
  }
  return joined;
}

class LayoutChooser {
 public:
  LayoutChooser(const TablePreamble& preamble, const TableRows& rows, TableParticles& table)
      : preamble_(preamble),
        table_(table),
        first_line_(rows.line_number()),
        lines_(rows.ahead(kRowsToGuessFrom)) {
    split_by(preamble.separator);
  }

  TableLayout choose(std::string_view given) {
    if (preamble_.header.number > 0) {
      use_header(!given.empty());
    } else {
      use_no_header(given);
    }
    if (!given.empty()) {
      TableColumns columns = TableColumns::given(given);
      columns.override_header(layout_.columns);
      layout_.columns = std::move(columns);
    }
    return std::move(layout_);
  }

 private:
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
    refuse_line(table_.source(), line, cause);
  }
  void split_by(char separator) {
    layout_.separator = separator;
    first_ = cells_of(lines_[0], separator);
  }
  /// Tabs and spaces may be mixed to line numbers up.
  void try_blanks_for_tabs() {
    const std::vector<std::string_view> cells = cells_of(lines_[0], ' ');
    if (layout_.separator == '\t' && number_count(cells) == cells.size() &&
        cells.size() > filled_count(first_))
      split_by(' ');
  }
  /// The width of the first row, including any trailing empty cells that another row fills.
  [[nodiscard]] std::size_t full_width() const {
    if (layout_.separator == ' ' || layout_.is_aligned) return first_.size();
    const std::string_view end = lines_[0].substr(lines_[0].find_last_not_of(" \t,;|") + 1);
    std::size_t widest = 0;
    for (const std::string_view line : lines_)
      widest = std::max(widest, cells_of(line, layout_.separator).size());
    return std::min(widest,
                    first_.size() + static_cast<std::size_t>(std::ranges::count(end, layout_.separator)));
  }

  void use_header(bool is_overridden) {
    const TableHeader header(preamble_.header.text);
    ColumnNames names = header.columns.names();
    if (header.separator == ' ' && names.size() > filled_count(first_)) {
      if (ColumnNames joined = with_units_joined(names); joined.size() == filled_count(first_))
        names = std::move(joined);
    }
    if (named_indices(names).size() == cells_of(lines_[0], ' ').size()) try_blanks_for_tabs();
    take_units(names, header.separator);
    close_gaps(names, header.separator);
    if (has_row_names(names)) {
      names.insert(names.begin(), ColumnName());
      table_.note("the header is one cell short, so the first column is taken as the rows' names");
    }
    if (is_overridden) names.resize(std::max(names.size(), first_.size()));
    layout_.columns = TableColumns(std::move(names));
    if (is_overridden) return;

    const TableColumns& columns = layout_.columns;
    // A sentence that mentions x and y is not a header.
    const bool is_prose =
        header.separator == ' ' && columns.count() > first_.size() && !columns.is_catalogue();
    const std::string fault =
        is_prose && !columns.has(TableColumns::kMass) ? "no column is named mass" : columns.fault();
    if (!fault.empty())
      fail(preamble_.header.number, fault + "; rename it, or give the order with --columns");
  }

  /// Takes the units from ECSV's comments, or from a line of units under the header.
  void take_units(ColumnNames& names, char separator) {
    for (ColumnName& name : names) {
      const auto stated = preamble_.units.find(name.text);
      if (stated != preamble_.units.end() && name.unit.empty()) name.unit = stated->second;
    }
    bool has_units = false;
    for (const TableLine& line : preamble_.under_header) {
      if (!has_units && (has_units = take_line_of_units(line.text, separator, names))) continue;
      if (!is_comment(line.text))
        table_.note(fmt::format("line {} has no numbers, and is skipped", line.number));
    }
  }

  static bool take_line_of_units(std::string_view line, char separator, ColumnNames& names) {
    const TableColumns columns(names);
    std::vector<std::string_view> cells;
    split_cells(line.substr(std::min(line.find_first_not_of("#%/! "), line.size())), separator, cells);
    // A space-separated line cannot have empty cells, so it omits the columns that have no unit.
    std::vector<std::size_t> indices = named_indices(names);
    if (separator == ' ' && cells.size() != indices.size())
      std::erase_if(indices, [&](std::size_t index) {
        return !TableColumns::dimension_of(columns.field_at(index)) && index != columns.parallax();
      });
    const bool is_in_order = filled_count(cells) == indices.size();
    if (is_in_order) std::erase(cells, "");
    if (!is_in_order && (separator == ' ' || cells.size() > names.size())) return false;

    ColumnNames with_units = names;
    bool knows_any = false;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::size_t index = is_in_order ? indices[i] : i;
      const ColumnName cell(cells[i]);
      const std::string& unit = cell.bare.empty() ? cell.unit : cell.text;
      const std::optional<Dimension> dimension = TableColumns::dimension_of(columns.field_at(index));
      const bool is_sky_angle = columns.is_catalogue() && index == columns.index(TableColumns::kX) &&
                                !names_no_unit(unit) && factor_to_gaia_unit(unit, SkyColumn::ra);
      knows_any = knows_any || is_sky_angle || (dimension && unit_named(unit, *dimension));
      if (with_units[index].unit.empty()) with_units[index].unit = unit;
    }
    if (knows_any) names = std::move(with_units);
    return knows_any;
  }

  /// Drops the empty cells that only line a header up with its rows.
  void close_gaps(ColumnNames& names, char header_separator) {
    const char separator = layout_.separator;
    if (named_indices(names).size() != filled_count(first_)) return;
    if (separator != '\t' && separator != ' ' && header_separator == separator) return;
    std::vector<std::size_t> gaps;
    bool gaps_agree = names.size() == first_.size();
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (names[index].text.empty()) gaps.push_back(index);
      gaps_agree = gaps_agree && names[index].text.empty() == first_[index].empty();
    }
    if (separator != '\t' && (gaps_agree || filled_count(first_) != first_.size())) return;
    // An unnamed index, in a row that happens to lack one value.
    const bool has_every_tab =
        static_cast<std::size_t>(std::ranges::count(lines_[0], '\t')) + 1 == names.size();
    if (separator == '\t' && names[0].text.empty() && !first_[0].empty() && has_every_tab) return;

    layout_.is_aligned = separator == '\t';
    if (gaps_agree) layout_.spacers = std::move(gaps);
    std::erase_if(names, [](const ColumnName& name) { return name.text.empty(); });
    std::erase(first_, "");
  }

  /// R writes row names without a heading. They are all distinct, and any that are numbers are integers.
  [[nodiscard]] bool has_row_names(const ColumnNames& names) const {
    if (first_.size() != names.size() + 1) return false;
    const TableColumns columns(names);
    std::set<std::string_view> seen;
    for (const std::string_view line : lines_) {
      const std::vector<std::string_view> cells = cells_of(line, layout_.separator);
      if (cells.size() < 2) continue;
      const bool is_number = cell_number(cells[0]).has_value();
      const bool is_integer = cells[0].find_first_not_of("0123456789") == std::string_view::npos;
      if (!seen.insert(cells[0]).second || (is_number && !is_integer)) return false;
      if (is_number && lines_.size() == 1 && !line.starts_with('"')) return false;
      // Then the first column holds the ids that the header names, and the extra cell is elsewhere.
      const double second = cell_number(cells[1]).value_or(0);
      if (columns.field_at(0) == TableColumns::kId && second != std::floor(second)) return false;
    }
    return true;
  }

  void use_no_header(std::string_view given) {
    try_blanks_for_tabs();
    const auto is_as_full = [&](std::string_view line) {
      return filled_count(cells_of(line, '\t')) == filled_count(first_);
    };
    layout_.is_aligned = layout_.separator == '\t' && std::ranges::all_of(lines_, is_as_full) &&
                         (given.empty() || TableColumns::given(given).count() != first_.size());
    if (layout_.is_aligned) std::erase(first_, "");

    const TableLine& title = preamble_.last_title;
    ColumnNames names = split_header(title.text, layout_.separator);
    const bool looks_like_header = title.number + 1 == first_line_ && names.size() == first_.size();
    if (!given.empty()) {
      if (!looks_like_header) names.assign(full_width(), ColumnName());
      layout_.columns = TableColumns(std::move(names));
    } else if (looks_like_header) {
      fail(title.number,
           "this looks like a header but names no x and y, nor ra and dec; rename the columns, or give their "
           "order with "
           "--columns");
    } else {
      guess_order();
    }
  }

  void guess_order() {
    constexpr std::size_t kMaxGuessedColumns = 16;
    std::vector<std::vector<double>> sample(std::min(first_.size(), kMaxGuessedColumns));
    for (const std::string_view line : lines_) {
      std::vector<std::string_view> cells = cells_of(line, layout_.separator);
      if (layout_.is_aligned) std::erase(cells, "");
      const bool is_a_row = cells.size() == first_.size() && !has_total_label(cells);
      for (std::size_t k = 0; k < sample.size() && (is_a_row || sample[k].empty()); ++k)
        sample[k].push_back(cell_number(cells[k]).value_or(NAN));
    }
    const ColumnGuess guess = guess_columns(sample);
    if (guess.order.empty()) {
      fail(first_line_,
           fmt::format("{} columns and no header{}{}; add one, or give their order with --columns",
                       first_.size(), guess.reason.empty() ? "" : ", and ", guess.reason));
    }
    table_.report_guess(guess);
    layout_.columns = TableColumns::given(guess.order);
  }

  const TablePreamble& preamble_;
  TableParticles& table_;
  std::size_t first_line_;
  std::vector<std::string_view> lines_;  // the first rows
  std::vector<std::string_view> first_;  // the cells of the first
  TableLayout layout_;
};

}  // namespace

TableLayout choose_layout(const TablePreamble& preamble, const TableRows& rows,
                          std::string_view given_columns, TableParticles& table) {
  return LayoutChooser(preamble, rows, table).choose(given_columns);
}

}  // namespace sombrero::io
