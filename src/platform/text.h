#pragma once

#include <string>
#include <string_view>

namespace sombrero {

/// The start of a UTF-8 text: at most this many bytes, and no part of a letter.
inline std::string cut_short(std::string_view text, std::size_t bytes) {
  const auto continues_a_letter = [&] { return (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80; };
  for (int back = 0; back < 3 && bytes > 0 && bytes < text.size() && continues_a_letter(); ++back) --bytes;
  return std::string(text.substr(0, bytes));
}

namespace platform {

/// The bytes start with a byte-order mark, which is dropped. Throws InputError if they are broken.
std::string utf8_of_utf16(std::string bytes);

}  // namespace platform
}  // namespace sombrero
