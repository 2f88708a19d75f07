#include "io/table/table_preamble.h"

#include <algorithm>
#include <cstdint>

#include "io/particle_checks.h"
#include "io/table/carried_columns.h"
#include "io/table/table_cells.h"
#include "particles/file_extras.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

/// A comment of the form "key = value" or "key: value".
struct TableStatement {
  explicit TableStatement(std::string_view comment)
      : text(trim(comment.substr(std::min(comment.find_first_not_of("#%/! \t\""), comment.size())))) {
    const std::size_t mark = text.find_first_of("=:");
    if (mark == std::string_view::npos) return;
    key = trim(text.substr(0, mark));
    value = trim(text.substr(mark + 1));
    if (key.ends_with(".path")) return;
    value = value.substr(0, value.find_first_of(" \t;|\""));
    value = value.substr(0, value.find_last_not_of(',') + 1);
  }

  std::string_view text, key, value;
};

/// From ECSV's "- {name: x, unit: km / s, datatype: float64}".
std::string ecsv_value(std::string_view entry, std::string_view key) {
  const std::size_t start = entry.find(key);
  if (start == std::string_view::npos) return "";
  entry.remove_prefix(start + key.size());
  const std::vector<std::string_view> cells = cells_of(entry.substr(0, entry.find('}')), ',');
  return cells.empty() ? "" : std::string(cells[0]);
}

/// From the "(3e+21 cm, 2e+33 g, 100000 cm/s)" that write_table() puts after the name of the units.
std::optional<CgsUnits> cgs_units_in(std::string_view text) {
  const std::vector<std::string_view> words = cells_of(text.substr(text.find('(') + 1), ' ');
  if (words.size() < 6 || words[1] != "cm,") return std::nullopt;
  const Vec3 sizes(parse_number(words[0]).value_or(0), parse_number(words[2]).value_or(0),
                   parse_number(words[4]).value_or(0));
  if (std::min({sizes.x, sizes.y, sizes.z}) <= 0 || !is_usable(sizes)) return std::nullopt;
  return CgsUnits{sizes.x, sizes.y, sizes.z};
}

/// True for a comment such as "# units: kpc, Msun, km/s", unless it also says that G is 1.
bool names_physical_units(std::string_view comment) {
  std::string text = lower_case(comment);
  std::ranges::replace_if(
      text, [](char c) { return (c < 'a' || c > 'z') && c != '1'; }, ' ');
  bool names_length = false;
  std::string_view last;
  for (const std::string_view word : cells_of(text, ' ')) {
    if (std::exchange(last, word) == "g" && word == "1") return false;
    names_length = names_length || (word.size() > 1 && unit_named(word, Dimension::length));
  }
  return names_length;
}

class PreambleReader {
 public:
  PreambleReader(TableRows& rows, std::string_view given_columns, TableParticles& table)
      : rows_(rows), table_(table), has_given_columns_(!given_columns.empty()) {
    if (has_given_columns_) given_width_ = TableColumns::given(given_columns).needed_count();
  }

  TablePreamble read() {
    constexpr std::size_t kMaxLinesUnderHeader = 16;
    while (rows_.advance()) {
      const std::string_view text = rows_.row().text;
      if (is_empty_row(text)) continue;
      const bool is_comment_line = is_comment(text);
      if (is_comment_line) read_statement(text);
      if (!is_comment_line && take_counts(text)) continue;
      if (!is_comment_line && is_first_row(text)) return std::move(found_);

      if (const TableHeader header(text);
          header.columns.is_header() && outranks_header(header, is_comment_line)) {
        header_has_mass_ = header.columns.has(TableColumns::kMass);
        found_.header = rows_.line();
        found_.under_header.clear();
        found_.counts_must_match = false;
        header_separator_ = header.separator;
        continue;
      }
      if (found_.header.number > 0 && found_.under_header.size() < kMaxLinesUnderHeader)
        found_.under_header.push_back(rows_.line());
      if (!is_comment_line) found_.last_title = rows_.line();
    }
    if (short_row_ > 0)
      refuse_line(table_.source(), short_row_,
                  "a table this narrow needs a header such as mass,x,y, or --columns");
    throw InputError(
        "{}: no particles were found; a table has a header such as mass,x,y,z,vx,vy,vz and a row for each",
        table_.source());
  }

 private:
  /// The last header wins, unless it is a comment that merely mentions x and y.
  [[nodiscard]] bool outranks_header(const TableHeader& header, bool is_comment_line) const {
    // A comment that names a field's ra and dec is not a catalogue's header.
    if (is_comment_line && header.columns.is_catalogue())
      return header.columns.has(TableColumns::kVx) && !header_has_mass_ &&
             (found_.header.number == 0 || is_comment(found_.header.text));
    if (found_.header.number == 0 || !is_comment_line) return true;
    return is_comment(found_.header.text) && (header.columns.has(TableColumns::kMass) || !header_has_mass_);
  }

  /// Under a header, the first row is any line with a number. Without a header it must be mostly numbers,
  /// since titles may hold dates and counts.
  bool is_first_row(std::string_view text) {
    const std::optional<char> separator = row_separator(text);
    const bool is_under_header = found_.header.number > 0;
    if (!separator && !is_under_header) return false;
    found_.separator = separator.value_or(header_separator_);
    std::vector<std::string_view> cells;
    split_cells(text, found_.separator, cells);
    if (is_under_header || has_given_columns_) return number_count(cells) > 0;
    cells = cells_of(text, found_.separator);
    const std::size_t numbers = number_count(cells);
    if (numbers >= 4 && numbers + 2 >= filled_count(cells)) return true;
    if (numbers == 3 && short_row_ == 0 && is_like_the_next_lines(3)) return true;
    short_row_ = rows_.line_number();
    return false;
  }

  [[nodiscard]] bool is_like_the_next_lines(std::size_t numbers) const {
    const std::vector<std::string_view> lines = rows_.ahead(16);
    return lines.size() >= 4 && std::ranges::all_of(lines, [&](std::string_view line) {
             return numbers_of_line(line).size() == numbers;
           });
  }

  /// Some codes write the count, the dimensions and the time first, on up to three lines.
  bool take_counts(std::string_view text) {
    constexpr std::size_t kMaxLines = 3;
    const bool is_under_header = found_.header.number > 0;
    if (found_.counts.size() == kMaxLines || short_row_ > 0 ||
        (is_under_header && !is_comment(found_.header.text)))
      return false;
    const std::size_t numbers = numbers_of_line(text).size();
    if (numbers == 0 || numbers >= given_width_ || (is_under_header && numbers > 2)) return false;
    if (const std::optional<char> separator = row_separator(text);
        separator && cells_of(text, *separator).size() > numbers && *separator != '\t')
      return false;
    // The first two rows must both be wider, since a single wide row may itself be the error.
    const std::vector<std::string_view> lines = rows_.ahead(kMaxLines + 2);
    const auto is_wider = [&](std::string_view line) {
      const std::optional<char> separator = row_separator(line);
      return separator && number_count(cells_of(line, *separator)) > numbers;
    };
    const bool next_is_alike = lines.size() > 1 && numbers > 1 && numbers_of_line(lines[1]).size() == numbers;
    const auto row = std::ranges::find_if(lines, is_wider);
    if (next_is_alike || row == lines.end() || (row + 1 != lines.end() && !is_wider(row[1]))) return false;
    found_.counts.push_back(rows_.line());
    found_.counts_must_match |= is_under_header || numbers >= 4 || (has_given_columns_ && numbers > 1);
    return true;
  }

  /// Reads "# G = 1" and "# units = galactic" in any file, and other settings only in files that this program
  /// wrote.
  void read_statement(std::string_view comment) {
    const TableStatement statement(comment);
    const std::string_view key = statement.key;
    const std::optional<double> number = cell_number(statement.value);
    ParticleFile& file = table_.file();
    is_ours_ = is_ours_ || statement.text.starts_with("Sombrero particles");
    const bool names_our_units = key == "units" && statement.text.ends_with(statement.value) &&
                                 std::ranges::count(kUnitSystemNames, statement.value) > 0;
    is_ecsv_ = is_ecsv_ || statement.text.starts_with("ECSV");
    if (statement.text.starts_with("- {name: ")) {
      ecsv_column_ = ecsv_value(statement.text, "{name: ");
      found_.units[ecsv_column_] = ecsv_value(statement.text, " unit: ");
    } else if (is_ecsv_ && (key == "name" || key == "- name")) {
      // The Gaia archive gives each of a column's properties its own line.
      ecsv_column_ = ecsv_value(statement.text, "name: ");
    } else if (is_ecsv_ && key == "unit") {
      if (std::string& unit = found_.units[ecsv_column_]; unit.empty())
        unit = ecsv_value(statement.text, "unit: ");
    } else if (lower_case(comment).find("units") != std::string::npos && !is_ours_ && !names_our_units) {
      found_.line_on_units = rows_.line_number();
      if (names_physical_units(comment))
        own_extras(file.snapshot).partial_units =
            fmt::format("line {} names them, but not by column", rows_.line_number());
    }
    if (key == "decimal" && statement.value == "comma") {
      found_.has_decimal_comma = true;
    } else if (const std::optional<double> time = time_stated_in(comment)) {
      file.snapshot.time = *time;
    } else if (is_ours_ && key == "particles" && number) {
      found_.stated_count = *number;
    } else if (is_ours_ && is_table_header_value(key) && number && is_usable(*number)) {
      own_extras(file.snapshot).header[std::string(key)] = {*number};
    } else if (key == "G" || names_our_units || is_ours_) {
      try {
        read_setting(statement, number);
      } catch (const InputError& error) {
        refuse_line(table_.source(), rows_.line_number(), error.what());
      }
    }
  }

  void read_setting(const TableStatement& statement, std::optional<double> number) {
    constexpr std::array<std::string_view, 15> kGroups = {
        "integrator", "own_softenings", "G",          "units",      "dimensions",
        "periodic",   "power",          "softening",  "softenings", "dt",
        "stepping",   "cosmology",      "relativity", "collisions", "speed_of_light"};
    ParticleFile& file = table_.file();
    const std::string_view key = statement.key;
    if (std::ranges::count(kGroups, key.substr(0, key.find('.'))) == 0) {
      found_.physics.take(key, statement.value, file);
      return;
    }
    assign(file.scene, key, number ? fmt::format("{}", *number) : std::string(statement.value));
    if (key == "units") file.snapshot.stated_units = cgs_units_in(statement.text);
  }

  TableRows& rows_;
  TableParticles& table_;
  bool has_given_columns_;
  std::size_t given_width_ = SIZE_MAX;  // a line of this many numbers is a row
  TablePreamble found_;
  char header_separator_ = ' ';
  std::size_t short_row_ = 0;
  bool header_has_mass_ = false;
  bool is_ours_ = false;
  bool is_ecsv_ = false;
  std::string ecsv_column_;  // the column that ECSV's comments described last
};

}  // namespace

TablePreamble read_preamble(TableRows& rows, std::string_view given_columns, TableParticles& table) {
  return PreambleReader(rows, given_columns, table).read();
}

TableHeader::TableHeader(std::string_view line) {
  // A header names x or a declination.
  if (line.find_first_of("xX") == std::string_view::npos && lower_case(line).find("de") == std::string::npos)
    return;
  for (const char candidate : {'\t', ';', '|', ',', ' '}) {
    if (candidate != ' ' && line.find(candidate) == std::string_view::npos) continue;
    TableColumns split(split_header(line, candidate));
    // Blanks may stand among tabs, but beside any other separator they are part of a name.
    const bool is_better =
        !columns.is_header() || (candidate == ' ' && separator == '\t' && split.fault().empty() &&
                                 split.known_count() > columns.known_count());
    if (!split.is_header() || !is_better) continue;
    columns = std::move(split);
    separator = candidate;
  }
}

std::optional<double> time_stated_in(std::string_view comment) {
  const TableStatement statement(comment);
  const std::optional<double> time = statement.key == "time" ? cell_number(statement.value) : std::nullopt;
  return time && is_usable(*time) ? time : std::nullopt;
}

std::vector<double> numbers_of_line(std::string_view line) {
  std::vector<double> numbers;
  // A spreadsheet pads a lone number with separators.
  line = line.substr(0, line.find_last_not_of(" \t,;|") + 1);
  for (const std::string_view cell : cells_of(line, row_separator(line).value_or(' '))) {
    if (cell.empty()) continue;
    const std::optional<double> number = cell_number(cell);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

void refuse_line(std::string_view source, std::size_t line, std::string_view cause) {
  throw InputError("{}:{}: {}", source, line, cause);
}

}  // namespace sombrero::io
