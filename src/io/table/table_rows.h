#pragma once

#include "io/table/table_columns.h"
#include "sombrero/io/input_file.h"

namespace sombrero::io {

/// How a table's lines divide into its columns.
struct TableLayout {
  TableColumns columns;
  char separator = ',';
  /// Whether tabs line the cells up, so that a row with a value for every column has no empty cells.
  bool is_aligned = false;
  /// The sorted indices of cells that are only padding. They are dropped from rows that lack a value.
  std::vector<std::size_t> spacers;
};

/// A line, with its cells and their numbers once the columns are known. Nothing has been checked.
struct TableRow {
  std::string_view text;
  std::vector<std::string_view> cells;
  std::array<std::optional<double>, TableColumns::kId> numbers;  // by field, from the mass to vz

  void parse(const TableLayout& layout);

 private:
  /// A fast, single-pass parse() for a line with only bare numbers and words. Returns false for any other
  /// line.
  bool parse_plain(const TableColumns& columns, char separator);
  void drop_padding(const TableLayout& layout);
};

/// A line kept for later.
struct TableLine {
  std::string text;
  std::size_t number = 0;  // from 1; 0 if there is no such line
};

/// Hands out a table's lines in order. It parses them a block ahead, on all threads, since that is most of
/// the work of reading.
class TableRows {
 public:
  explicit TableRows(LineReader lines) : lines_(std::move(lines)) {}

  /// Moves on to the next line, and returns false if there is none.
  bool advance();
  [[nodiscard]] const TableRow& row() const { return block_[next_ - 1]; }
  [[nodiscard]] std::size_t line_number() const { return line_number_; }
  [[nodiscard]] TableLine line() const { return {std::string(row().text), line_number_}; }
  [[nodiscard]] const LineReader& lines() const { return lines_; }
  /// The lines from the current one on that are neither comments nor empty, as far as the current block goes.
  [[nodiscard]] std::vector<std::string_view> ahead(std::size_t max_lines) const;

  /// Starts parsing cells, from the current line on.
  void start_parsing(const TableLayout& layout);

 private:
  void parse_block();

  LineReader lines_;
  std::vector<TableRow> block_;  // never shrinks, so that the cells' memory is reused
  std::size_t count_ = 0;
  std::size_t next_ = 0;
  std::size_t line_number_ = 0;
  std::optional<TableLayout> layout_;
};

}  // namespace sombrero::io
