#pragma once

#include <algorithm>
#include <array>

#include "sombrero/core/errors.h"
#include "sombrero/io/files.h"

namespace sombrero {

/// Checks the name of a CSV output file: throws InputError if its ending suggests another format. The message
/// proposes `endings` instead.
inline void require_table_ending(const io::Path& path, std::string_view endings = ".csv") {
  constexpr std::array<std::string_view, 9> kPlainText = {".csv", ".txt",   ".text", ".dat",  ".log",
                                                          ".out", ".ascii", ".asc",  ".table"};
  const std::string ending = io::ending_of(path);
  const bool names_nothing = ending.find_first_not_of(".0123456789") == std::string::npos;
  if (!names_nothing && std::ranges::count(kPlainText, ending) == 0)
    throw InputError("{}: this cannot be written as {}; end the name in {}", path.string(), ending, endings);
}

}  // namespace sombrero
