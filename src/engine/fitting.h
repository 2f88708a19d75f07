#pragma once

#include "sombrero/core/progress.h"
#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// A fitted step is this part of sqrt(softening / acceleration), for the strongest acceleration.
inline constexpr double kFittedStep = 0.2;

/// For particles that come with no scene.
inline Method usual_method_for(std::size_t count) { return count <= 20'000 ? Method::direct : Method::blur; }

/// A positive number, rounded to two significant digits.
double two_digits(double x);

/// What needs no particles: a scene with no step gets individual ones, and hermite gets exact forces, and no
/// softening unless one is given.
void settle_stepping(Scene& scene);

/// Does that, and fills in the softening, the time step and the method where the scene leaves them open.
/// Throws InputError if the method cannot run on the scene's device, or the forces are too strong for any
/// step.
void fit_to_particles(Scene& scene, const Snapshot& snapshot, Progress& progress = Progress::unwatched());

/// `count` indices below `size`, spread evenly but not periodically; all of them if there are no more.
std::vector<std::size_t> spread_sample(std::size_t size, std::size_t count);

/// `count` of the particles, made heavier so that the total mass stays about the same. Black holes keep
/// theirs.
Particles thinned(const Particles& particles, std::size_t count);

}  // namespace sombrero
