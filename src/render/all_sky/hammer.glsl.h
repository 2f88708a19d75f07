#pragma once

// Hammer's equal-area projection of the whole sphere, for C++ and GLSL. For longitude l and latitude b,
//   (x, y) = (-2 cos b sin(l / 2), sin b) sqrt(2 / (1 + cos b cos(l / 2))),
// so longitude grows to the left, as on the sky, and the map's unit of area is the steradian. A direction is
// the unit vector (cos b cos l, cos b sin l, sin b). Half angles come from vectors, since a GPU's sines are
// too coarse for a magnified map. Local variables are not const, which GLSL 3.30 would refuse.

#include "numerics/real.glsl.h"

namespace sombrero::render {

#ifdef __cplusplus
using formulas::Real;
using formulas::Real2;
using formulas::Real3;
#endif

/// The map is an ellipse of this half-height, and twice as wide.
inline constexpr Real kHammerHalfHeight = 1.4142135623730951;

inline Real2 hammer_point(const Real3& direction) {
  Real cos_b = glm::length(Real2(direction.x, direction.y));
  // Both are parallel to (cos(l / 2), sin(l / 2)), and each is accurate on its own side of the sphere.
  Real side = direction.y < 0 ? Real(-1) : Real(1);
  Real2 bisector = direction.x > 0 ? Real2(cos_b + direction.x, direction.y)
                                   : side * Real2(direction.y, cos_b - direction.x);
  Real2 halved = cos_b / std::max(glm::length(bisector), Real(1e-15)) * bisector;
  return std::sqrt(2 / (1 + halved.x)) * Real2(-2 * halved.y, direction.z);
}

/// Below 1 inside the map's outline.
inline Real hammer_radius(const Real2& point) {
  return glm::length(Real2(point.x / 2, point.y)) / kHammerHalfHeight;
}

/// The inverse of hammer_point(), for a point inside the outline.
inline Real3 hammer_direction(const Real2& point) {
  Real z = std::sqrt(std::max(1 - point.x * point.x / 16 - point.y * point.y / 4, Real(0.5)));
  Real2 halved = Real2(2 * z * z - 1, -z * point.x / 2);
  Real cos_b = std::max(glm::length(halved), Real(1e-15));
  return Real3((halved.x * halved.x - halved.y * halved.y) / cos_b, 2 * halved.x * halved.y / cos_b,
               z * point.y);
}

}  // namespace sombrero::render
