#pragma once

// The changeover between near and far forces (Oshino, Funato and Makino 2011). At a distance r, the share K
// of a pair's force is near, and the rest is far. K is 1 up to a tenth of the pair's reach R, and 0 beyond R:
//   K = 1 - x^4 (35 - 84 x + 70 x^2 - 20 x^3),   x = (r / R - 0.1) / 0.9.
// Its first three derivatives are continuous, as a fourth-order scheme needs. Both parts are central forces,
// so each has a potential, and alternating between them is symplectic.

#include <algorithm>
#include <array>

#include "sombrero/core/vectors.h"

namespace sombrero::changeover {

inline constexpr double kInner = 0.1;  // of the reach
inline constexpr double kSteepness = 1 / (1 - kInner);
inline constexpr std::array<double, 4> kTerms = {35, -84, 70, -20};
inline constexpr double kSlope = -140 * kSteepness;  // R dK/dr is this times x^3 (1 - x)^3

/// K, and R dK/dr.
inline glm::dvec2 share_and_slope(double distance_over_reach) {
  const double x = std::clamp((distance_over_reach - kInner) * kSteepness, 0.0, 1.0), bump = x * (1 - x);
  return {1 - square(x * x) * (kTerms[0] + x * (kTerms[1] + x * (kTerms[2] + x * kTerms[3]))),
          kSlope * bump * bump * bump};
}

inline double share(double distance_over_reach) { return share_and_slope(distance_over_reach).x; }

/// The near acceleration towards a unit mass at this offset. An inverse reach of 0 gives all of Newton's.
inline Vec3 near_acceleration(const Vec3& offset, double inverse_reach) {
  const double r2 = glm::dot(offset, offset), r = std::sqrt(r2);
  return r2 > 0 ? offset * (share(r * inverse_reach) / (r2 * r)) : Vec3(0);
}

}  // namespace sombrero::changeover
