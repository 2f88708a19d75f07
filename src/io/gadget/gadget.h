#pragma once

// GADGET's binary formats 1 and 2.

#include "io/binary_extras.h"

namespace sombrero::io {

/// Whether the file's first record is complete, and has the size of a header or a label.
bool has_gadget_header(const InputFile& file);
/// Like has_gadget_header(), but looks only at the first four bytes.
bool starts_as_gadget(const InputFile& file);

std::int64_t gadget_part_count(const InputFile& file);
ParticleFile read_gadget(const InputFile& file);

/// Format 1, little-endian, in one file.
WrittenNames write_gadget(OutputFile& file, const Scene& scene, const Snapshot& snapshot, Notes& notes);

}  // namespace sombrero::io
