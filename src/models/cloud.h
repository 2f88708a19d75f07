#pragma once

#include "models/workload.h"
#include "numerics/force_setup.h"
#include "sombrero/core/particles.h"
#include "sombrero/core/scene.h"

namespace sombrero::models {

/// Fills these particles with the scene's cloud: about the origin, or the middle of a periodic box.
void fill_cloud(const Scene& scene, IndexRange range, Particles& particles, Workload& workload);

}  // namespace sombrero::models
