#pragma once

// The types and functions that let one formula compile as float64 in C++ and as float32 in GLSL.

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace sombrero::formulas {

#ifdef __cplusplus

using Real = double;
using Real2 = glm::dvec2;
using Real3 = glm::dvec3;
using Real4 = glm::dvec4;
using Table = const Real2*;
using Condition = bool;
using std::max, std::min, std::pow, std::sqrt;

/// A ratio of lengths that is negligible, but whose square is far from underflow.
inline constexpr Real kNegligibleRatio = 1e-30;

inline Real2 table_entry(Table table, int index) { return table[index]; }
inline Real inverse_root(Real x) { return 1 / std::sqrt(x); }
inline Real2 cosine_and_sine(Real angle) { return {std::cos(angle), std::sin(angle)}; }
inline bool is_finite(Real x) { return std::isfinite(x); }

/// ln(1 + x), and ln(1 + x) - x / (1 + x), both accurate for small x.
inline Real2 logarithms(Real x) {
  const Real logarithm = std::log1p(x);
  return {logarithm, x < 1e-4 ? x * x * (0.5 - x * (2.0 / 3 - 0.75 * x)) : logarithm - x / (1 + x)};
}

#else

#define Real float
#define Real2 vec2
#define Real3 vec3
#define Real4 vec4
#define Condition bool
#define Table int  // the index of the first entry, in a buffer that holds all tables

const Real kNegligibleRatio = 1e-10;

Real2 table_entry(Table table, int index);  // defined by the shader that declares that buffer
Real2 cosine_and_sine(Real angle);          // defined there too

Real inverse_root(Real x) { return inversesqrt(x); }
// This compares the bits, since a compiler may assume that floats are finite.
bool is_finite(Real x) { return (floatBitsToUint(x) & 0x7FFFFFFFu) < 0x7F800000u; }

// GLSL has no log1p. With u = x / (2 + x), the results are 2 artanh u and 2 (u^2 / (1 + u) + artanh u - u).
Real2 logarithms(Real x) {
  if (x > 1.0) return log(1.0 + x) - Real2(0, x / (1.0 + x));
  Real u = x / (2.0 + x);
  Real rest = 0.0;
  for (int n = 15; n >= 3; n -= 2) rest = (rest + 1.0 / Real(n)) * u * u;
  return 2.0 * u * Real2(1.0 + rest, u / (1.0 + u) + rest);
}

#endif

// What formulas that also compile for SIMD lanes use in place of branches.
inline Real pick(Condition condition, Real if_true, Real if_false) { return condition ? if_true : if_false; }
inline bool in_any_lane(Condition condition) { return condition; }

}  // namespace sombrero::formulas
