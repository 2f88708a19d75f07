#pragma once

// TIPSY's binary formats, and the files that go beside them.

#include "io/binary_extras.h"

namespace sombrero::io {

/// Gas, dark matter and stars, in the file's order. Each has a mass, a position, a velocity, then extras.
inline constexpr int kTipsyFamilies = 3;
inline constexpr std::array<std::size_t, kTipsyFamilies> kTipsyExtras = {5, 2, 4};
/// Codes that write TIPSY store the gas's softening in the field that is named for its smoothing length.
inline constexpr std::array<std::array<std::string_view, 5>, kTipsyFamilies> kTipsyExtraNames = {
    {{"Density", "Temperature", "Softening", "Metallicity", "Potential"},
     {"Softening", "Potential"},
     {"Metallicity", "BirthTime", "Softening", "Potential"}}};

/// Whether it starts with a header that could be TIPSY's.
bool is_tipsy(const InputFile& file);
ParticleFile read_tipsy(const InputFile& file);

/// The format has no ids, so by convention they are in this file.
inline Path tipsy_ids_path(const Path& path) { return path.string() + ".iord"; }

/// Sets the ids of particles that have been read. An unusable file is ignored, with a note.
void read_tipsy_ids(const InputFile& ids, ParticleFile& file);

/// Writes standard TIPSY, which is big-endian. The ids, and any parameters, go in files beside `path`.
WrittenNames write_tipsy(OutputFile& file, const Path& path, const Scene& scene, const Snapshot& snapshot,
                         Notes& notes);

}  // namespace sombrero::io
