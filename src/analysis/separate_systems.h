#pragma once

#include "engine/particle_view.h"
#include "sombrero/core/scene.h"

namespace sombrero {

/// If these particles form several galaxies or clusters that lie apart, returns the rows of the most massive.
/// Otherwise returns them all. Of systems with nearly the same mass it takes the one that is stored first, so
/// that noise does not change the choice from one time to the next.
std::vector<std::uint32_t> main_system_of(const Scene& scene, const ParticleView& particles,
                                          std::vector<std::uint32_t> rows);

}  // namespace sombrero
