#pragma once

#include <map>

#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

/// Circular speeds in one galaxy, from the gravity of each component alone.
struct RotationCurves {
  std::size_t galaxy = 0;
  std::vector<double> radii;
  std::map<Component, std::vector<double>> speeds;
};

/// Keeps the radii of `last`, which may be null, if it is of the same galaxy.
RotationCurves measure_rotation(Simulation& simulation, std::size_t galaxy, const RotationCurves* last);

}  // namespace sombrero::studio
