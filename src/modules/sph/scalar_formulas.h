#pragma once

// The SPH formulas for single floats.

#include <algorithm>
#include <cmath>

#include "modules/sph/gas_layout.glsl.h"

namespace sombrero::gas::scalar {

using Real = float;
using Real3 = glm::vec3;
using Condition = bool;
using std::abs, std::clamp, std::max, std::min, std::sqrt;

inline Real pick(Condition condition, Real if_true, Real if_false) { return condition ? if_true : if_false; }
inline Real inverse_root(Real x) { return 1 / sqrt(x); }
inline Real rough_inverse(Real x) { return 1 / x; }
inline Real rough_root(Real x) { return sqrt(x); }

#include "modules/sph/sph_formulas.glsl.h"

}  // namespace sombrero::gas::scalar
