#pragma once

#include "engine/particle_view.h"
#include "sombrero/core/scene.h"

namespace sombrero {

/// The rows of each galaxy or cluster that these particles form, or one list if none lie apart. The most
/// massive is first. Of systems with nearly the same mass, the one that is stored first comes first, so that
/// noise does not change the order from one time to the next.
std::vector<std::vector<std::uint32_t>> separate_systems(const Scene& scene, const ParticleView& particles,
                                                         std::vector<std::uint32_t> rows);

/// Whether nothing says which galaxy each particle is from, as in most files. The galaxies are then the
/// separate systems. A periodic box has halos instead.
bool lacks_galaxy_labels(const Scene& scene, const Particles& particles);

/// How many galaxies there are to measure.
std::size_t count_galaxies(const Scene& scene, const ParticleView& particles);

}  // namespace sombrero
