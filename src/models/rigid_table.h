#pragma once

#include <functional>

#include "sombrero/core/force_law.h"
#include "sombrero/core/rigid_halo.h"

namespace sombrero::models {

/// A rigid sphere at rest at the origin. Its table is finest within `scale`.
RigidHalo tabulate_rigid_sphere(double mass, double scale,
                                const std::function<double(double)>& fraction_within, const ForceLaw& law,
                                double gravity);

}  // namespace sombrero::models
