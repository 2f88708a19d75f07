#pragma once

// The cells of a text table, as people and spreadsheets write them.

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

namespace sombrero::io {

bool is_comment(std::string_view line);
bool is_empty_row(std::string_view line);
/// "Total", "Sum:" and the like.
bool is_total_word(std::string_view cell);
/// This runs on every cell, so it rejects numbers quickly.
inline bool has_total_label(const std::vector<std::string_view>& cells) {
  return std::ranges::any_of(
      cells, [](std::string_view cell) { return !cell.empty() && cell[0] >= 'A' && is_total_word(cell); });
}

/// Splits at `separator`, or at runs of blanks when that is a space. Cells lose their padding and quotes, and
/// empty cells at the end are dropped.
void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells);

/// Like split_cells(), but drops a trailing comment.
std::vector<std::string_view> cells_of(std::string_view line, char separator);
std::size_t filled_count(const std::vector<std::string_view>& cells);
std::size_t number_count(const std::vector<std::string_view>& cells);

/// Also accepts a decimal comma, Fortran's D exponent and a typographic minus. The result may be infinite or
/// NaN.
std::optional<double> cell_number(std::string_view cell);

/// The separator that makes this line a row of numbers, if any does.
std::optional<char> row_separator(std::string_view line);

}  // namespace sombrero::io
