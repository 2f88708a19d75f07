#pragma once

// What comes before a table's first row: titles, statements, counts, the header and its units.

#include <map>

#include "io/physics_statements.h"
#include "io/table/table_particles.h"
#include "io/table/table_rows.h"

namespace sombrero::io {

struct TablePreamble {
  TableLine header;
  std::vector<TableLine> under_header;  // the first few lines between it and the rows, which may give units
  TableLine last_title;
  /// Lines of fewer numbers than the rows have, such as the count and the time.
  std::vector<TableLine> counts;
  /// If true, those lines are an error (a truncated row) unless one of them gives the number of rows.
  bool counts_must_match = false;
  std::map<std::string, std::string, std::less<>> units;  // by column, from the comments of ECSV
  std::size_t line_on_units = 0;
  double stated_count = 0;  // in a table that this program wrote
  StatedPhysics physics;    // also only in a table that this program wrote
  bool has_decimal_comma = false;
  char separator = ',';  // of the rows
};

/// Leaves `rows` at the first row. Statements such as "# G = 1" change the scene in `table`.
TablePreamble read_preamble(TableRows& rows, std::string_view given_columns, TableParticles& table);

/// A header, split at the separator that works best. That may differ from the rows' separator, as with "# m x
/// y z" above comma-separated rows.
struct TableHeader {
  explicit TableHeader(std::string_view line);

  TableColumns columns;
  char separator = ' ';
};

/// T, if this comment is "# time = T".
std::optional<double> time_stated_in(std::string_view comment);

/// The cells of a line that has only numbers. Empty for any other line.
std::vector<double> numbers_of_line(std::string_view line);

[[noreturn]] void refuse_line(std::string_view source, std::size_t line, std::string_view cause);

}  // namespace sombrero::io
