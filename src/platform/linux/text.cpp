#include "platform/text.h"

#include <iconv.h>

#include <cstdint>

#include "sombrero/core/errors.h"

namespace sombrero::platform {

std::string utf8_of_utf16(std::string bytes) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw InputError("this system cannot read UTF-16; save it as UTF-8");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) throw InputError("its UTF-16 is broken at byte {}", bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace sombrero::platform
