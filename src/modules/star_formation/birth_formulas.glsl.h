#pragma once

// Which gas turns into stars, for C++ and GLSL. A particle does so whole, with the probability
// 1 - exp(-rate dt) (Springel and Hernquist 2003). Its draw depends on the time and its id, and neither on
// the order of the particles nor on the device.

#include "numerics/random.glsl.h"

namespace sombrero::formulas {

/// `expected` is the rate times the duration.
inline bool becomes_a_star(Real expected, glm::uvec2 seed, glm::uvec2 id) {
  const Real draw = first_uniform(seed, id);
  return draw < std::min(expected, Real(1)) && logarithms(draw / (1 - draw)).x < expected;
}

}  // namespace sombrero::formulas
