#pragma once

#include "compute/array_ops.h"
#include "modules/friction/friction.h"
#include "particles/store.h"

namespace sombrero::modules::friction {

/// Applies kicks to a store's velocities, and adds the change in kinetic energy, in `energy_unit`, to its
/// work.
using Kicker = std::function<void(Store& state, std::span<const Friction::Kick> kicks, double energy_unit)>;

/// The arguments must outlive the result.
Kicker make_cpu_kicker(const Friction& friction);
Kicker make_gpu_kicker(const Friction& friction, ArrayOps& arrays);

}  // namespace sombrero::modules::friction
