#include "platform/text.h"

#include "platform/windows/system.h"
#include "sombrero/core/errors.h"

namespace sombrero::platform {

std::string utf8_of_utf16(std::string bytes) {
  if (bytes.size() > INT_MAX / 2) throw InputError("it is too large to be read as UTF-16; save it as UTF-8");
  if (bytes.starts_with('\xFE')) _swab(bytes.data(), bytes.data(), static_cast<int>(bytes.size()));  // Windows takes the low byte first
  const int units = static_cast<int>(bytes.size() / 2) - 1;
  std::string text(bytes.size() / 2 * 3, '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, reinterpret_cast<const wchar_t*>(bytes.data()) + 1, units, text.data(), 3 * units, nullptr, nullptr));
  if ((text.empty() && units > 0) || bytes.size() % 2 != 0) throw InputError("its UTF-16 is broken");
  return text;
}

}  // namespace sombrero::platform
