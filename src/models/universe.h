#pragma once

#include <functional>

#include "models/linear_spectrum.h"
#include "sombrero/core/progress.h"
#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero::models {

/// Fills an expanding box with a perturbed lattice of dark matter, and another of gas if the scene has
/// hydrodynamics. `spectrum` is called only after the scene is validated. Throws InputError.
Snapshot generate_universe(const Scene& scene, const std::function<LinearSpectrum()>& spectrum,
                           Progress& progress);

}  // namespace sombrero::models
