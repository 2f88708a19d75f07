#pragma once

// Finds an installed font for each code point.

#include <optional>
#include <string>
#include <string_view>

namespace sombrero::render {

/// Where DejaVu Sans is installed, if it is.
std::optional<std::string> font_path();

/// The code points of UTF-8 text. An invalid byte becomes the replacement character.
std::u32string code_points_of(std::string_view text);

struct FontFile {
  std::string path;
  int index = 0;          // among the fonts of a collection
  float line_height = 1;  // ascent plus descent, in ems
};

/// The TrueType or OpenType font most like DejaVu Sans that has this code point, or null. It lives as long as
/// the program. The first call reads the system's font list, so ask only for code points that DejaVu may
/// lack.
const FontFile* font_covering(char32_t code_point);

}  // namespace sombrero::render
