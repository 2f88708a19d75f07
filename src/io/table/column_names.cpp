#include "io/table/column_names.h"

#include <algorithm>

#include "io/table/table_cells.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

constexpr char kInBrackets = '\1';

/// A copy of `text` in which brackets and their contents are replaced by kInBrackets.
std::string with_brackets_masked(std::string_view text) {
  std::string masked(text);
  int depth = 0;
  for (char& c : masked) {
    if (c == '(' || c == '[') ++depth;
    if (depth == 0) continue;
    if (c == ')' || c == ']') --depth;
    c = kInBrackets;
  }
  return masked;
}

/// Zero for a character that normalised_name() leaves out.
char normalised_letter(char c) {
  if (c >= 'A' && c <= 'Z') return static_cast<char>(c - 'A' + 'a');
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c & 0x80) != 0 ? c : '\0';
}

}  // namespace

ColumnName::ColumnName(std::string_view written) : text(written) {
  const std::string masked = with_brackets_masked(written);
  const std::size_t slash = masked.find('/');
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (masked[i] != kInBrackets) bare += written[i];
    if (masked[i] == kInBrackets || i > slash) unit += written[i];
  }
  bare = trim(bare);
  unit = trim(unit);
  if (unit.size() >= 2 && (unit.front() == '(' || unit.front() == '[') &&
      (unit.back() == ')' || unit.back() == ']'))
    unit = unit.substr(1, unit.size() - 2);
}

std::vector<ColumnName> split_header(std::string_view line, char separator) {
  line.remove_prefix(std::min(line.find_first_not_of("#%/! "), line.size()));
  const std::string masked = with_brackets_masked(line);
  // "# columns: m x y z" has a label in front.
  const std::size_t colon = masked.find(": ");
  const bool has_label = colon < masked.find(separator) || (separator == ' ' && colon != std::string::npos);
  std::vector<std::string_view> cells;
  split_cells(std::string_view(masked).substr(has_label ? colon + 1 : 0), separator, cells);

  std::vector<std::string> texts;
  for (const std::string_view cell : cells) {
    const std::string_view text = line.substr(cell.data() - masked.data(), cell.size());
    if (separator != ' ' || cell.empty() || cell.find_first_not_of(kInBrackets) != std::string_view::npos) {
      texts.emplace_back(text);
    } else if (!texts.empty()) {
      texts.back().append(" ").append(text);
    }
  }
  return {texts.begin(), texts.end()};
}

std::string normalised_name(std::string_view text) {
  std::string word;
  for (const char c : text) {
    if (const char letter = normalised_letter(c)) word += letter;
  }
  return word;
}

std::optional<std::string_view> after_word(std::string_view text, std::string_view word) {
  for (; !word.empty(); text.remove_prefix(1)) {
    if (text.empty()) return std::nullopt;
    const char letter = normalised_letter(text.front());
    if (letter == '\0') continue;
    if (letter != word.front()) return std::nullopt;
    word.remove_prefix(1);
  }
  while (!text.empty() && normalised_letter(text.front()) == '\0') text.remove_prefix(1);
  return text;
}

}  // namespace sombrero::io
