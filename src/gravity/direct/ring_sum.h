#pragma once

#include <span>

#include "sombrero/core/force_law.h"

namespace sombrero::cpu {

/// A ring's mean force is found from this many points, at equal steps of azimuth from the x axis.
inline constexpr int kRingPoints = 16;

inline Vec3 direction_on_ring(int point) {
  return {std::cos(2 * kPi * point / kRingPoints), std::sin(2 * kPi * point / kRingPoints), 0};
}

/// The radius times the mean inward acceleration on a ring about the origin, in the plane z = 0. That is the
/// squared circular speed. Each source has a position and G times its mass. The sum is in float64.
double squared_speed_on_ring(std::span<const glm::dvec4> sources, double radius, const ForceLaw& law);

}  // namespace sombrero::cpu
