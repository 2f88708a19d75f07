#pragma once

// Guesses the order of unnamed columns from their values.

#include <string>
#include <vector>

namespace sombrero::io {

/// More rows than this add nothing to a guess.
inline constexpr std::size_t kRowsToGuessFrom = 1000;

struct ColumnGuess {
  std::string_view order;  // as for --columns; empty if it cannot be decided
  std::string reason;      // why it is not the usual order, or cannot be decided
  std::string doubt;       // any evidence against the guess
};

/// `sample` holds the first rows, column by column, with NaN for what is not a number.
ColumnGuess guess_columns(const std::vector<std::vector<double>>& sample);

}  // namespace sombrero::io
