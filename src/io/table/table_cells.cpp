#include "io/table/table_cells.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::string_view unpadded(std::string_view text) {
  constexpr std::string_view kHardSpace = "\xC2\xA0";
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(kHardSpace)))
    text.remove_prefix(is_blank(text.front()) ? 1 : 2);
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(kHardSpace)))
    text.remove_suffix(is_blank(text.back()) ? 1 : 2);
  return text;
}

std::optional<double> plain_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  if (error == std::errc()) return number;
  const bool underflows =
      text.find("e-") != std::string_view::npos || text.find("E-") != std::string_view::npos;
  return underflows ? 0 : HUGE_VAL;
}

}  // namespace

bool is_comment(std::string_view line) {
  const auto* const first = std::ranges::find_if(line, [](char c) { return !is_blank(c) && c != '"'; });
  line.remove_prefix(first - line.begin());
  if (!line.starts_with('#'))
    return line.starts_with('%') || line.starts_with("//") || line.starts_with('!') ||
           line.starts_with("```");
  // A row that starts with a spreadsheet's error must be refused, not lost.
  constexpr std::array<std::string_view, 8> kErrors = {"#DIV/0!", "#N/A",  "#NAME?",  "#NULL!",
                                                       "#NUM!",   "#REF!", "#VALUE!", "#SPILL!"};
  return std::ranges::none_of(kErrors, [&](std::string_view error) { return line.starts_with(error); });
}

bool is_empty_row(std::string_view line) {
  return line.find_first_not_of(" \t,;|\"\x1A") == std::string_view::npos;
}

bool is_total_word(std::string_view cell) {
  if (cell.substr(0, 1).find_first_of("tTsSgG") != 0) return false;
  const std::string word = lower_case(cell.substr(0, cell.find(':')));
  return word == "total" || word == "totals" || word == "sum" || word == "grand total";
}

void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  const auto separates = [separator](char c) { return separator == ' ' ? is_blank(c) : c == separator; };
  for (std::size_t i = 0; i < line.size(); ++i) {
    while (i < line.size() && is_blank(line[i]) && (separator == ' ' || !separates(line[i]))) ++i;
    const std::size_t begin = i;
    if (i < line.size() && line[i] == '"') {
      // A doubled quote inside a cell closes it and at once reopens it.
      while (i < line.size() && line[i] == '"') i = std::min(line.find('"', i + 1), line.size() - 1) + 1;
    }
    if (separator != ' ') i = std::min(line.find(separator, i), line.size());
    while (i < line.size() && !separates(line[i])) ++i;
    std::string_view cell = unpadded(line.substr(begin, i - begin));
    if (cell.size() >= 2 && cell.front() == cell.back() && (cell.front() == '"' || cell.front() == '\'')) {
      cell = unpadded(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::vector<std::string_view> cells_of(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  split_cells(line, separator, cells);
  // With a separator other than a space, a cell such as #1 is not a comment if numbers follow it.
  const auto comment = std::ranges::find_if(cells, is_comment);
  if (separator == ' ' || number_count({comment, cells.end()}) == 0) cells.erase(comment, cells.end());
  return cells;
}

std::size_t filled_count(const std::vector<std::string_view>& cells) {
  return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
}

std::size_t number_count(const std::vector<std::string_view>& cells) {
  return std::ranges::count_if(cells, [](std::string_view cell) { return cell_number(cell).has_value(); });
}

std::optional<double> cell_number(std::string_view cell) {
  if (const std::optional<double> number = plain_number(cell)) return number;
  constexpr std::string_view kMinus = "\xE2\x88\x92";
  std::string text(cell.starts_with('+') && !cell.starts_with("+-") ? cell.substr(1) : cell);
  for (std::size_t at = text.find(kMinus); at != std::string::npos; at = text.find(kMinus))
    text.replace(at, kMinus.size(), "-");
  std::ranges::replace(text, ',', '.');
  std::ranges::replace_if(
      text, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  return plain_number(text);
}

std::optional<char> row_separator(std::string_view line) {
  std::optional<char> best;
  double best_score = 0;
  std::vector<std::string_view> cells;
  // The first listed wins a tie: a comma may be a decimal mark, and the others may not.
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    split_cells(line, separator, cells);
    const std::size_t numbers = number_count(cells);
    const double score =
        numbers < 2 ? 0 : static_cast<double>(numbers) / static_cast<double>(filled_count(cells));
    // A tab, semicolon or bar wins at once, since a text cell may hold spaces and commas.
    if (score > 0 && separator != ',' && separator != ' ') return separator;
    if (score > best_score) {
      best = separator;
      best_score = score;
    }
  }
  return best;
}

}  // namespace sombrero::io
