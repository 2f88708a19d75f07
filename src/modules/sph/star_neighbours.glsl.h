#pragma once

// Which gas a star acts on, for C++ and GLSL: the nearest particles, within a limit.

#include "numerics/real.glsl.h"

namespace sombrero::formulas {

inline constexpr int kStarNeighbours = 32;
inline constexpr Real kStarReach = 2;  // kpc
/// A search starts at the reach, halved this many times, and doubles its radius until it finds enough.
inline constexpr int kSearchHalvings = 4;

/// It falls off linearly, and is still above zero for the farthest neighbour.
inline Real neighbour_weight(Real radius, Real farthest) {
  return farthest > 0 ? 1 - radius / (1.2 * farthest) : Real(1);
}

}  // namespace sombrero::formulas
