#pragma once

#include <functional>

#include "models/linear_spectrum.h"
#include "sombrero/core/progress.h"
#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero::models {

/// Fills an expanding box with a rippled lattice of dark matter, and one of gas if that flows. The spectrum
/// is asked for once the scene is known to be sound. Throws InputError.
Snapshot generate_universe(const Scene& scene, const std::function<LinearSpectrum()>& spectrum,
                           Progress& progress);

}  // namespace sombrero::models
