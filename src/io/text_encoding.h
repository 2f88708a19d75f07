#pragma once

#include "sombrero/io/input_file.h"

namespace sombrero::io {

struct Utf8Text {
  InputFile file;
  std::uint64_t start = 0;  // the offset of the first byte after any byte-order mark
};

/// Converts the file, in memory, if its byte-order mark names another encoding than UTF-8. Any other file is
/// passed through unread and unchecked. Throws InputError if the conversion meets an invalid sequence.
Utf8Text as_utf8(InputFile file);

}  // namespace sombrero::io
