#pragma once

// The gravitational field of any host, for C++ and GLSL. The analytic potentials are in
// potential_laws.glsl.h.

#include "numerics/host_parameters.glsl.h"
#include "numerics/multipole_formula.glsl.h"

namespace sombrero::formulas {

#include "numerics/potential_laws.glsl.h"

inline constexpr int kRadialIntervals = 1024;

/// Interpolates linearly in a table whose entries are at equal steps of r / (r + scale), from 0 to 1.
inline Real2 interpolate_radially(Table table, Real scale, Real r) {
  const Real position = r / (r + scale) * Real(kRadialIntervals);
  const int index = std::clamp(int(std::min(Real(kRadialIntervals), position)), 0, kRadialIntervals - 1);
  return glm::mix(table_entry(table, index), table_entry(table, index + 1), position - Real(index));
}

/// An entry's acceleration, over the square of the number of intervals beyond it. That tends to a constant
/// far from a finite mass, where the entries are too sparse to interpolate the acceleration itself.
inline Real reduced_acceleration(Table table, int entry) {
  const int index = std::min(entry, kRadialIntervals - 1);
  return table_entry(table, index).x / Real((kRadialIntervals - index) * (kRadialIntervals - index));
}

/// The inward acceleration and the potential, from such a table of both.
inline Real2 radial_field(Table table, Real scale, Real r) {
  const Real intervals = Real(kRadialIntervals), beyond = scale / (r + scale) * intervals;
  const Real position = std::min(intervals, r / (r + scale) * intervals);
  const int index = std::clamp(int(position), 0, kRadialIntervals - 1);
  const Real reduced = glm::mix(reduced_acceleration(table, index), reduced_acceleration(table, index + 1),
                                position - Real(index));
  return Real2(reduced * beyond * beyond, interpolate_radially(table, scale, r).y);
}

/// The table holds the inward acceleration and the potential, which are already softened.
inline Real4 radial_table(const Formula& f, Real3 x) {
  const Real r = glm::length(x);
  const Real2 value = radial_field(f.table, f.radius, r);
  return Real4(r > 0.0 && !std::isinf(r) ? x * (-value.x / r) : Real3(0), value.y);
}

/// Along its own axes. Only the monopole can have a cusp, so only it has a core.
inline Real4 multipole(const Formula& f, Real3 x, Real core) {
  return higher_multipoles(f, x) + spheroid(f, x, core, monopole_law(f, cored_radius2(f, x, core)));
}

/// The acceleration and the potential of any kind of field, for a body with the given softening. Multipoles
/// share the rotation with the analytic potentials, since a second copy of it makes shaders spill registers.
inline Real4 evaluate(const Formula& f, Real3 x, Real softening, Real time) {
  if (f.kind == kUniformField) return Real4(f.axis, -glm::dot(f.axis, x));
  if (f.kind == kRadialTable) return radial_table(f, x);
  const OwnAxes axes = own_axes(f, time);
  if (f.is_turned != 0) x = to_own_axes(f, axes, x);
  const Real core = std::max(softening, f.least_core);
  const Real4 field = (f.kind == kMultipole ? multipole(f, x, core) : along_own_axes(f, x, core)) *
                      (f.strength * growth(f, time));
  return f.is_turned != 0 ? from_own_axes(f, axes, field) : field;
}

/// The same at the formula's time 0.
inline Real4 evaluate(const Formula& f, Real3 x, Real softening) { return evaluate(f, x, softening, 0.0); }

/// How much the potential at the offset x grows within `duration` about `time`, to second order in that, as
/// the host moves at `velocity`, turns at the rate Omega about its pole, and grows by the factor g:
///   dPhi/dt = a.velocity + Omega pole.(x cross a) + Phi (dg/dt) / g.
inline Real potential_change(const Formula& f, Real3 x, Real softening, Real3 velocity, Real time,
                             Real duration) {
  Formula grown = f;
  grown.growth_rate = 0.0;
  const Real4 field = evaluate(grown, x, softening, time);
  const Real3 a = Real3(field) * growth(f, time);
  return duration * (glm::dot(a, velocity) + f.pattern_speed * glm::dot(f.pole, glm::cross(x, a))) +
         field.w * (growth(f, time + 0.5 * duration) - growth(f, time - 0.5 * duration));
}

/// The force between two free hosts is that of the less compact one's field on the other, as a point mass.
/// Returns the fraction of that force that the first host's field supplies.
inline Real share_of_mutual_force(Real compactness, Real of_other) {
  const Real margin = 1.001;  // so that rounding never decides between equal hosts
  return compactness * margin < of_other ? 1.0 : (of_other * margin < compactness ? 0.0 : 0.5);
}

}  // namespace sombrero::formulas
