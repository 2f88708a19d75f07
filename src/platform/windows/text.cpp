#include "platform/text.h"

#include <array>
#include <bit>
#include <cwchar>
#include <utility>

#include "platform/windows/system.h"
#include "sombrero/core/errors.h"

namespace sombrero::platform {

std::string utf8_of_utf16(std::string bytes) {
  if (bytes.size() > INT_MAX / 2) throw InputError("it is too large to be read as UTF-16; save it as UTF-8");
  if (bytes.starts_with('\xFE'))
    _swab(bytes.data(), bytes.data(), static_cast<int>(bytes.size()));  // Windows takes the low byte first
  const int units = static_cast<int>(bytes.size() / 2) - 1;
  std::string text(bytes.size() / 2 * 3, '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS,
                                  reinterpret_cast<const wchar_t*>(bytes.data()) + 1, units, text.data(),
                                  3 * units, nullptr, nullptr));
  if ((text.empty() && units > 0) || bytes.size() % 2 != 0) throw InputError("its UTF-16 is broken");
  return text;
}

}  // namespace sombrero::platform

#ifdef __MINGW32__
// GCC 12's std::filesystem::path writes UTF-8, but reads bytes through mbrtowc(), whose runtime has no UTF-8
// locale. So the linker sends those calls here. The second half of a surrogate pair waits in the state, with
// the last byte.

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker's name
extern "C" std::size_t __wrap_mbrtowc(wchar_t* letter, const char* bytes, std::size_t count,
                                      std::mbstate_t* state) {
  if (*state != 0) {
    *letter = static_cast<wchar_t>(std::exchange(*state, 0));
    return 1;
  }
  const int length = std::max(std::countl_one(static_cast<unsigned char>(bytes[0])), 1);
  std::array<wchar_t, 2> units{};
  if (std::cmp_less(count, length) ||
      MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, length, units.data(), 2) == 0) {
    *letter = 0xFFFD;
    return 1;
  }
  *letter = units[0];
  *state = units[1];
  return units[1] != 0 ? length - 1 : length;
}
#endif
