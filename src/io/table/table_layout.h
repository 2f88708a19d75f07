#pragma once

#include "io/table/table_preamble.h"

namespace sombrero::io {

struct ChosenLayout {
  TableLayout layout;
  ColumnGuess guess;  // its order is empty unless the columns had no names
};

/// Matches the first rows to `given_columns` if there are any, otherwise to the header, or else to a guess.
ChosenLayout choose_layout(const TablePreamble& preamble, const TableRows& rows,
                           std::string_view given_columns, TableParticles& table);

}  // namespace sombrero::io
