#pragma once

// A scene's [[file]] entries.

#include "sombrero/engine/loading.h"

namespace sombrero {

/// Each in the scene's units, and in its place. The scene takes from them the physics that it leaves open,
/// and what they have to say goes to the source's notes and warnings.
std::vector<Snapshot> read_file_parts(Source& source);

/// What the scene generates, if anything, and then each part's galaxies.
Snapshot assemble(const Scene& scene, std::span<const Snapshot> parts, Progress& progress);

}  // namespace sombrero
