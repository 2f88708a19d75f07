#pragma once

#include "io/table/table_preamble.h"

namespace sombrero::io {

/// Matches the first rows to `given_columns` if there are any, otherwise to the header, or else to a guess.
TableLayout choose_layout(const TablePreamble& preamble, const TableRows& rows,
                          std::string_view given_columns, TableParticles& table);

}  // namespace sombrero::io
