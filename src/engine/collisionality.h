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

/// Whether these rows, within a smooth scene, are surely single stars: by their masses, or else by their
/// binaries.
bool are_real_stars(const Scene& scene, const Snapshot& snapshot, std::span<const std::size_t> rows);

bool allows_hybrid(const Scene& scene, const Snapshot& snapshot);
/// What `auto` takes for a collisional scene.
Integrator integrator_for_real_bodies(const Scene& scene, const Snapshot& snapshot);
/// Whether a smooth scene has black holes so massive that their softening would change the result.
bool has_black_holes_to_follow(const Scene& scene, const Snapshot& snapshot);
/// Whether two or more particles with mass have no softening.
bool has_unsoftened_pair(const Scene& scene, const Particles& particles);

/// Throws InputError if the column "radius" would merge bodies, but is unlikely to hold their sizes.
void require_plausible_radii(const Scene& scene, const Particles& particles);

}  // namespace sombrero
