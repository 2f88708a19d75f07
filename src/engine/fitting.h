#pragma once

#include "engine/sampling.h"
#include "numerics/rounding.h"
#include "sombrero/core/progress.h"
#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// A fitted step is this fraction of sqrt(softening / acceleration), for the largest acceleration.
inline constexpr double kFittedStep = 0.2;

/// The default method for particles that come with no scene.
inline Method usual_method_for(std::size_t count) { return count <= 20'000 ? Method::direct : Method::blur; }

/// Resolves the choices that do not depend on the particles. A scene gets individual steps if it has no dt,
/// or if it is a preset with edited physics. Hermite gets exact forces.
void resolve_stepping(Scene& scene);

/// Calls resolve_stepping(), and fills in the integrator, the softenings, the time step and the method where
/// the scene leaves them on auto. Hermite gets no softening unless the scene or the particles state one.
/// Throws InputError if the method cannot run on the scene's device, or the forces are too strong for any
/// step.
void fit_to_particles(Scene& scene, Snapshot& snapshot, Progress& progress = Progress::unwatched());

/// Notes that say what was filled in.
std::vector<std::string> describe_fitting(const Scene& given, const Scene& fitted, const Particles& particles,
                                          bool has_stated_softenings);

}  // namespace sombrero
