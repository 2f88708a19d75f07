#pragma once

// Quantities to colour a picture by, in scene units.

#include <span>

#include "sombrero/core/field_sample.h"
#include "sombrero/core/particles.h"
#include "sombrero/core/progress.h"
#include "sombrero/core/scene.h"

namespace sombrero {

/// The mass per volume, or per area in 2D, estimated from about 32 neighbours. If nearly all particles are
/// massless, each counts as an equal fraction of the total mass.
std::vector<double> local_densities(const Scene& scene, const Particles& particles);

/// Each particle's relative acceleration error under the scene's method, against the direct sum; for many
/// particles, against the tree at a small opening angle.
std::vector<double> force_errors(const Scene& scene, const Particles& particles,
                                 Progress& progress = Progress::unwatched());

/// The blur pyramid of these particles, sampled at some points. `level` is the level to report separately.
struct FieldReading {
  std::vector<FieldSample> samples;
  double density_unit = 1;  // the factors that convert the samples to scene units
  double potential_unit = 1;
  double acceleration_unit = 1;
};
FieldReading read_pyramid(const Scene& scene, const Particles& particles, std::span<const Vec3> points,
                          int level, Progress& progress = Progress::unwatched());

}  // namespace sombrero
