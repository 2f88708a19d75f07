#pragma once

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// Fills in the softening and the time step where the scene leaves them open.
void fit_to_particles(Scene& scene, const Snapshot& snapshot);

/// `count` indices below `size`, spread evenly but not periodically; all of them if there are no more.
std::vector<std::size_t> spread_sample(std::size_t size, std::size_t count);

/// `count` of the particles, made heavier so that the total mass stays about the same. Black holes keep
/// theirs.
Particles thinned(const Particles& particles, std::size_t count);

}  // namespace sombrero
