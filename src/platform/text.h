#pragma once

#include <string>
#include <string_view>

namespace sombrero {

/// The start of a UTF-8 text: at most this many bytes, and never part of a character.
inline std::string cut_short(std::string_view text, std::size_t bytes) {
  const auto is_continuation = [&] { return (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80; };
  for (int back = 0; back < 3 && bytes > 0 && bytes < text.size() && is_continuation(); ++back) --bytes;
  return std::string(text.substr(0, bytes));
}

}  // namespace sombrero
