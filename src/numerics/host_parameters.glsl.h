#pragma once

// The parameters of the hosts' formulas, for C++ and GLSL.

#include "numerics/real.glsl.h"

namespace sombrero::formulas {

/// The table of analytic potentials. A row has the function, which has the same name as its PotentialKind;
/// whether the density has a cusp; and its scene keys other than `kind` and `position`, strength first.
// clang-format off
#define SOMBRERO_POTENTIALS(ROW)                           \
  ROW(point,          false, mass)                         \
  ROW(plummer,        false, mass radius axis_ratio)       \
  ROW(hernquist,      true,  mass radius axis_ratio)       \
  ROW(nfw,            true,  mass radius axis_ratio)       \
  ROW(logarithmic,    false, speed radius axis_ratio)      \
  ROW(miyamoto_nagai, false, mass radius height)           \
  ROW(power_law,      true,  mass radius slope axis_ratio) \
  ROW(bar,            false, mass radius height length pattern_speed angle)
// clang-format on

/// The rows of SOMBRERO_POTENTIALS are numbered from kFirstPotential.
enum FormulaKind { kUniformField, kRadialTable, kMultipole, kFirstPotential };

/// The parameters of one field. Each kind reads only those that it needs. The real numbers must come before
/// `kind`, because they are converted to float32 as one block, and for std430 one Real follows each Real3.
struct Formula {
  Real3 axis;     // the host's own x axis at time 0, or the acceleration of a uniform field
  Real strength;  // G M, or the squared circular speed
  Real3 pole;     // its own z axis
  Real radius;
  Real height;
  Real half_length;
  Real squeeze;        // the axis ratio along z, to the power -2
  Real squeeze_y;      // the same along y
  Real exponent;       // q, as defined at power_law()
  Real central_depth;  // Gamma(q) / Gamma(p), as defined there
  Real least_core;     // the minimum core radius, for bodies whose softening is smaller
  Real pattern_speed;  // the rate of rotation about the pole
  Real growth_start;
  Real growth_rate;  // one over the duration of the growth, or 0 if the strength is constant
  Real growth_from;  // the fraction of the strength that it has before it grows
  int kind;
  int is_turned;  // 0 if its own axes are always the frame's
  Table table;
};

/// A power law's table holds two polynomials, with the highest power first. They cover s = r^2 / a^2 up to
/// kPowerLawReach, beyond which lies under 1e-15 of the mass, with a relative error near 3e-14.
inline constexpr int kPowerLawTerms = 26;
inline constexpr Real kPowerLawReach = 36.0;
/// The constant c in their variable, u = s / (s + c), which is then mapped onto [-1, 1].
inline constexpr Real kPowerLawShift = 16.0;

}  // namespace sombrero::formulas
