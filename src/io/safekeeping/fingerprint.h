#pragma once

// Short hashes, by which a run tells its own files from another run's.

#include "sombrero/io/files.h"

namespace sombrero::io {

/// These go into OutputMarks, so they are the same in every build, and never 0 or 1.
std::uint64_t fingerprint_of_text(std::string_view text);
/// Hashes its size and samples from all through it. Zero if it is not a file that can be read.
std::uint64_t fingerprint_of_file(const Path& path);

}  // namespace sombrero::io
