#pragma once

// A scene's [[file]] entries.

#include "sombrero/engine/loading.h"

namespace sombrero {

/// Reads each file, converts it to the scene's units and positions it. The files supply any physics that the
/// scene leaves unset. Their notes and warnings are added to the source's.
std::vector<Snapshot> read_file_parts(Source& source);
/// The same for one of them.
Snapshot read_file_part(FilePart& wanted, Source& source);

/// The particles that the scene generates, if any, followed by each part's galaxies.
Snapshot assemble(const Scene& scene, std::span<const Snapshot> parts, Progress& progress);

}  // namespace sombrero
