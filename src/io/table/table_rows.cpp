#include "io/table/table_rows.h"

#include <algorithm>
#include <charconv>

#include "io/table/table_cells.h"

namespace sombrero::io {

bool TableRow::parse_plain(const TableColumns& columns, char separator) {
  cells.clear();
  numbers.fill(std::nullopt);
  const char* const end = text.data() + text.size();
  for (const char* at = text.data();; ++at) {
    while (at < end && *at == ' ') ++at;
    const char* const start = at;
    if (const std::size_t field = columns.field_at(cells.size()); field < numbers.size()) {
      const auto [after, error] = std::from_chars(start, end, numbers[field].emplace());
      if (error != std::errc()) return false;
      at = after;
    } else {
      // Up to any blank, quote or UTF-8.
      at = std::find_if(at, end, [separator](char c) { return c == separator || c <= '\'' || c > '~'; });
    }
    if (at == start || (at < end && *at != separator)) return false;
    cells.emplace_back(start, at);
    if (at == end) return true;
  }
}

void TableRow::drop_padding(const TableLayout& layout) {
  if (filled_count(cells) == layout.columns.count()) {
    std::erase(cells, "");
    return;
  }
  std::size_t kept = 0;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (!std::ranges::binary_search(layout.spacers, index)) cells[kept++] = cells[index];
  }
  cells.resize(kept);
}

void TableRow::parse(const TableLayout& layout) {
  const TableColumns& columns = layout.columns;
  if (layout.spacers.empty() && parse_plain(columns, layout.separator)) return;
  split_cells(text, layout.separator, cells);
  if (layout.is_aligned) drop_padding(layout);
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const auto field = static_cast<TableColumns::Field>(k);
    const bool is_there = columns.has(field) && columns.index(field) < cells.size();
    numbers[k] = is_there ? cell_number(cells[columns.index(field)]) : std::nullopt;
  }
}

bool TableRows::advance() {
  constexpr std::size_t kMaxBlockLines = 8192;
  if (next_ < count_) {
    ++next_;
    ++line_number_;
    return true;
  }
  count_ = 0;
  next_ = 1;
  do {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) return false;
    if (block_.size() == count_) block_.emplace_back();
    block_[count_++].text = *line;
  } while (lines_.has_line_at_hand() && count_ < kMaxBlockLines);
  parse_block();
  ++line_number_;
  return true;
}

std::vector<std::string_view> TableRows::ahead(std::size_t max_lines) const {
  std::vector<std::string_view> lines;
  for (std::size_t i = next_ - 1; i < count_ && lines.size() < max_lines; ++i) {
    if (!is_comment(block_[i].text) && !is_empty_row(block_[i].text)) lines.push_back(block_[i].text);
  }
  return lines;
}

void TableRows::start_parsing(const TableLayout& layout) {
  layout_ = layout;
  parse_block();
}

void TableRows::parse_block() {
  constexpr std::size_t kLinesWorthThreads = 512;
  if (!layout_) return;
  const TableLayout& layout = *layout_;
#pragma omp parallel for if (count_ > kLinesWorthThreads)
  for (std::size_t i = 0; i < count_; ++i) block_[i].parse(layout);
}

}  // namespace sombrero::io
