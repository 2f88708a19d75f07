#pragma once

#include <cstdint>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// A change of velocities, in the simulation's internal units.
struct Nudge {
  /// Every particle gains `impulse` times the acceleration of a Plummer sphere of unit mass.
  Vec3 centre{0};
  double radius = 1;
  double impulse = 0;
  /// One particle's velocity also moves towards `wanted_velocity`, by the fraction `response`.
  std::size_t steered = SIZE_MAX;
  Vec3 wanted_velocity{0};
  double response = 0;
};

}  // namespace sombrero
