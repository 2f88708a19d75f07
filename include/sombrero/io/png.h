#pragma once

#include "sombrero/core/image.h"
#include "sombrero/io/files.h"

namespace sombrero::io {

void write_png(OutputFile& file, const Image& image);
/// Writes the file atomically.
void save_png(const Path& path, const Image& image);

}  // namespace sombrero::io
