#pragma once

#include "analysis/measurements/result.h"
#include "sombrero/core/rigid_halo.h"
#include "sombrero/core/scene.h"

namespace sombrero::analysis {

/// A row for each potential, and then for each rigid halo. `halos` are the free hosts at that time.
Table table_of_hosts(const Scene& scene, std::span<const RigidHalo> halos, double time);

}  // namespace sombrero::analysis
