#include <algorithm>
#include <array>
#include <bit>
#include <cwchar>
#include <utility>

#include "platform/windows/system.h"

#ifdef __MINGW32__
// GCC 12's std::filesystem::path writes UTF-8, but decodes names with mbrtowc(), and the C runtime has no
// UTF-8 locale. So the linker redirects those calls here. The second half of a surrogate pair is kept in the
// state, and is returned by the next call, which consumes the character's last byte.

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker's name
extern "C" std::size_t __wrap_mbrtowc(wchar_t* character, const char* bytes, std::size_t count,
                                      std::mbstate_t* state) {
  if (*state != 0) {
    *character = static_cast<wchar_t>(std::exchange(*state, 0));
    return 1;
  }
  const int length = std::max(std::countl_one(static_cast<unsigned char>(bytes[0])), 1);
  std::array<wchar_t, 2> units{};
  if (std::cmp_less(count, length) ||
      MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, length, units.data(), 2) == 0) {
    *character = 0xFFFD;
    return 1;
  }
  *character = units[0];
  *state = units[1];
  return units[1] != 0 ? length - 1 : length;
}
#endif
