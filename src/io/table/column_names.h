#pragma once

// The names in a table's header, and the units written beside them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sombrero::io {

struct ColumnName {
  ColumnName() = default;
  /// A unit may follow in brackets or after a slash: "x [kpc]", "vx/(km/s)".
  explicit ColumnName(std::string_view written);

  std::string text;  // as written
  std::string bare;  // without what is in brackets
  std::string unit;
};

/// The cells of a header line, with any comment mark removed. If spaces separate the cells, a bracketed unit
/// stays with its name.
std::vector<ColumnName> split_header(std::string_view line, char separator);

/// In lower case, with everything but letters, digits and UTF-8 left out.
std::string normalised_name(std::string_view text);

/// What follows `word` at the start of `text`. Both are compared as by normalised_name().
std::optional<std::string_view> after_word(std::string_view text, std::string_view word);

}  // namespace sombrero::io
