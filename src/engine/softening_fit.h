#pragma once

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// Which particles may go without softening, since the integrator follows their encounters.
enum class RealBodies { none, some, all };

/// Gives a softening to each particle that has none from its model or its file: the one fitted to its
/// component in its galaxy, or 0 if it is a real body. `scene.softening` becomes the most common value, or
/// the gas's if it has hydrodynamics. The particles keep their softening column only if its values differ,
/// and lose it if the scene gives a softening itself.
void fit_softenings(Scene& scene, Snapshot& snapshot, RealBodies real);

}  // namespace sombrero
