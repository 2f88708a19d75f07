#pragma once

// Telling real bodies, such as stars and planets, from samples of a smooth distribution.

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// Whether these particles look like real bodies: they are few, or have the masses of stars, or include
/// binaries. Massless ones do not count.
bool look_like_real_bodies(const Scene& scene, const Snapshot& snapshot, std::span<const std::size_t> rows);

/// The part of their spacing that real bodies are softened to, where nothing follows their encounters.
double part_of_spacing_for(std::size_t bodies);

/// `scene.collisional`, or else what the scene and all its particles suggest.
bool is_collisional(const Scene& scene, const Snapshot& snapshot);

/// Whether an integrator left on auto should be hermite, for a collisional scene.
bool suits_hermite(const Scene& scene, const Snapshot& snapshot);

}  // namespace sombrero
