#pragma once

// Distinguishes collisional systems, in which each particle is one star or planet, from collisionless samples
// of a smooth distribution.

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// Whether each of these particles seems to be one body: they are few, or have stellar masses, or include
/// binaries. Massless particles do not count.
bool look_collisional(const Scene& scene, const Snapshot& snapshot, std::span<const std::size_t> rows);

/// The softening of individual bodies as a fraction of their spacing, for when close encounters are not
/// resolved.
double softening_over_spacing(std::size_t bodies);

/// `scene.collisional` if it is set. Otherwise it is inferred from the scene and its particles.
bool is_collisional(const Scene& scene, const Snapshot& snapshot);

/// Whether an integrator left on auto should be hermite, for a collisional scene.
bool suits_hermite(const Scene& scene, const Snapshot& snapshot);

}  // namespace sombrero
