#pragma once

// The gravitational fields of hosts, for C++ and GLSL. Each function takes the offset x from the centre, and
// returns the acceleration in xyz and the potential in w, for unit strength. The mass within `core` of the
// centre acts as a uniform sphere: there the potential is linear in r^2, so the force is continuous.
// The spherical models are from Binney and Tremaine (2008), with r^2 = x^2 + y^2 + (z / axis ratio)^2.

#include "numerics/real.glsl.h"

namespace sombrero::formulas {

/// The rows of SOMBRERO_POTENTIALS are numbered from kFirstPotential.
enum FormulaKind { kUniformField, kRadialTable, kFirstPotential };

/// The parameters of one field at one time. Each kind reads only those that it needs. The real numbers must
/// come before `kind`, because they are converted to float32 as one block.
struct Formula {
  Real3 axis;     // the direction of a bar, or the acceleration of a uniform field
  Real strength;  // G M, or the squared circular speed
  Real radius;
  Real height;
  Real half_length;
  Real squeeze;        // the axis ratio to the power -2
  Real exponent;       // q, as defined at power_law()
  Real central_depth;  // Gamma(q) / Gamma(p), as defined there
  Real least_core;     // the minimum core radius, for bodies whose softening is smaller
  int kind;
  Table table;
};

inline constexpr int kRadialIntervals = 1024;

/// Interpolates linearly in a table whose entries are at equal steps of r / (r + scale), from 0 to 1.
inline Real2 interpolate_radially(Table table, Real scale, Real r) {
  const Real position = r / (r + scale) * Real(kRadialIntervals);
  const int index = std::clamp(int(std::min(Real(kRadialIntervals), position)), 0, kRadialIntervals - 1);
  return glm::mix(table_entry(table, index), table_entry(table, index + 1), position - Real(index));
}

/// The table holds the inward acceleration and the potential, which are already softened.
inline Real4 radial_table(const Formula& f, Real3 x) {
  const Real r = glm::length(x);
  const Real2 value = interpolate_radially(f.table, f.radius, r);
  return Real4(r > 0.0 && !std::isinf(r) ? x * (-value.x / r) : Real3(0), value.y);
}

/// The r^2 at which to evaluate a spherical model. It is never within the core, and never zero.
inline Real cored_radius2(const Formula& f, Real3 x, Real core) {
  const Real r2 = std::max(glm::dot(x, Real3(x.x, x.y, x.z * f.squeeze)), core * core);
  return r2 == 0.0 ? (kNegligibleRatio * f.radius) * (kNegligibleRatio * f.radius) : r2;
}

/// The field of a spherical model, given its (dPhi/dr) / r and Phi at cored_radius2().
inline Real4 spheroid(const Formula& f, Real3 x, Real core, Real2 law) {
  const Real3 squeezed = Real3(x.x, x.y, x.z * f.squeeze);
  const Real r2 = glm::dot(x, squeezed);
  if (r2 < core * core) return Real4(-law.x * squeezed, law.y - 0.5 * law.x * (core * core - r2));
  if (r2 == 0.0) return Real4(0, 0, 0, std::isinf(law.y) || std::isnan(law.y) ? 0.0 : law.y);
  return Real4(-law.x * squeezed, law.y);
}

/// Phi = -1 / r. A body exactly on an unsoftened point mass gets zero acceleration and potential.
inline Real4 point(const Formula& f, Real3 x, Real core) {
  if (glm::dot(x, x) == 0.0 && core == 0.0) return Real4(0);
  const Real r2 = cored_radius2(f, x, core);
  return spheroid(f, x, core, Real2(1.0 / r2, -1) * (1.0 / std::sqrt(r2)));
}

/// Phi = -1 / sqrt(r^2 + a^2).
inline Real4 plummer(const Formula& f, Real3 x, Real core) {
  const Real distance2 = cored_radius2(f, x, core) + f.radius * f.radius;
  return spheroid(f, x, core, Real2(1.0 / distance2, -1) * (1.0 / std::sqrt(distance2)));
}

/// Phi = -1 / (r + a).
inline Real4 hernquist(const Formula& f, Real3 x, Real core) {
  const Real r = std::sqrt(cored_radius2(f, x, core));
  return spheroid(f, x, core, Real2(1.0 / (r * (r + f.radius)), -1) * (1.0 / (r + f.radius)));
}

/// Phi = -ln(1 + r / a) / r.
inline Real4 nfw(const Formula& f, Real3 x, Real core) {
  const Real r2 = cored_radius2(f, x, core);
  const Real r = std::sqrt(r2);
  const Real2 logs = logarithms(r / f.radius);
  return spheroid(f, x, core, Real2(logs.y / r2, -logs.x) * (1.0 / r));
}

/// Phi = ln(1 + r^2 / a^2) / 2, which is zero at the centre in any unit of length.
inline Real4 logarithmic(const Formula& f, Real3 x, Real core) {
  const Real r2 = cored_radius2(f, x, core);
  const Real a2 = f.radius * f.radius;
  return spheroid(f, x, core, Real2(1.0 / (r2 + a2), 0.5 * logarithms(r2 / a2).x));
}

/// A power law's table has one polynomial for each unit interval of s = r^2 / a^2, with the highest power
/// first. Under 1e-15 of the mass lies beyond the last interval.
inline constexpr int kPowerLawIntervals = 36;
inline constexpr int kPowerLawTerms = 14;

/// rho ~ r^-slope exp(-s). With p = (3 - slope) / 2, q = p - 1/2, and g_p = gamma(p, s) / s^p for the lower
/// incomplete gamma function,
///   M(<r) = s^p g_p / Gamma(p),   Phi = -(Gamma(q) + s^q (g_p - g_q)) / (a Gamma(p)).
/// The table gives g_p and g_p - g_q, divided by Gamma(p).
inline Real4 power_law(const Formula& f, Real3 x, Real core) {
  const Real r2 = cored_radius2(f, x, core);
  const Real s = r2 / (f.radius * f.radius);
  if (!(s < Real(kPowerLawIntervals))) return point(f, x, core);
  const int interval = int(s);
  const Real to_midpoint = Real(interval) + 0.5 - s;
  Real2 g = Real2(0);
  for (int n = 0; n < kPowerLawTerms; ++n)
    g = g * to_midpoint + table_entry(f.table, interval * kPowerLawTerms + n);
  g *= std::pow(s, f.exponent);
  return spheroid(f, x, core, Real2(g.x / r2, -f.central_depth - g.y) / f.radius);
}

/// Miyamoto and Nagai's softened distance is D, where D^2 = R^2 + (a + sqrt(z^2 + b^2))^2. Returns the
/// gradient of D^2 / 2, and D^2.
inline Real4 softened_distance2(const Formula& f, Real3 x) {
  const Real layer = std::sqrt(x.z * x.z + f.height * f.height);
  return Real4(x.x, x.y, x.z * (1.0 + f.radius / layer),
               x.x * x.x + x.y * x.y + (f.radius + layer) * (f.radius + layer));
}

/// Phi = -1 / D (Miyamoto and Nagai 1975).
inline Real4 miyamoto_nagai(const Formula& f, Real3 x, Real core) {
  const Real4 d = softened_distance2(f, x);
  const Real cored2 = std::max(d.w, core * core);
  return Real4(Real3(d) * (1.0 / cored2), 1.5 - 0.5 * d.w / cored2) * (-1.0 / std::sqrt(cored2));
}

/// A thin rod of length L with Miyamoto-Nagai softening (Long and Murali 1992). With S the sum of the
/// softened distances to its ends, Phi = -(2 / L) artanh(L / S). The core is the spheroid S^2 < L^2 + 4
/// core^2.
inline Real4 bar(const Formula& f, Real3 x, Real core) {
  Real4 sum = Real4(0);  // the gradient of S, and S
  for (int tip = -1; tip <= 1; tip += 2) {
    const Real4 d = softened_distance2(f, x - Real(tip) * f.half_length * f.axis);
    const Real to_tip = std::sqrt(d.w);
    sum += Real4(Real3(d) / to_tip, to_tip);
  }
  const Real whole = 2.0 * f.half_length;
  const Real cored = std::max(sum.w, std::sqrt(whole * whole + 4.0 * core * core));
  const Real slope = 2.0 / ((cored - whole) * (cored + whole) * cored);  // (dPhi/dS) / S
  return -Real4(slope * sum.w * Real3(sum), logarithms(2.0 * whole / (cored - whole)).x / whole +
                                                0.5 * slope * (cored - sum.w) * (cored + sum.w));
}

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

/// The acceleration and the potential of any kind of field, for a body with the given softening.
inline Real4 evaluate(const Formula& f, Real3 x, Real softening) {
  if (f.kind == kUniformField) return Real4(f.axis, -glm::dot(f.axis, x));
  if (f.kind == kRadialTable) return radial_table(f, x);
  const Real core = std::max(softening, f.least_core);
  int row = kFirstPotential - 1;
#define SOMBRERO_EVALUATE(function, has_cusp, keys) \
  if (f.kind == ++row) return f.strength * function(f, x, core);
  SOMBRERO_POTENTIALS(SOMBRERO_EVALUATE)
#undef SOMBRERO_EVALUATE
  return Real4(0);
}

/// The force between two free hosts is that of the less compact one's field on the other, as a point mass.
/// Returns the fraction of that force that the first host's field supplies.
inline Real share_of_mutual_force(Real compactness, Real of_other) {
  const Real margin = 1.001;  // so that rounding never decides between equal hosts
  return compactness * margin < of_other ? 1.0 : (of_other * margin < compactness ? 0.0 : 0.5);
}

}  // namespace sombrero::formulas
