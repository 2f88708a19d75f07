#pragma once

// The leapfrog's step criteria and its kick with drag, for C++ and GLSL.

#include "numerics/real.glsl.h"

namespace sombrero::formulas {

#ifdef __cplusplus

inline Real exp_minus_one(Real x) { return std::expm1(x); }

#else

Real exp_minus_one(Real x) {
  if (abs(x) > 0.25) return exp(x) - 1.0;
  Real sum = 0.0;
  for (int n = 7; n >= 1; --n) sum = (sum + 1.0) * x / Real(n);
  return sum;
}

#endif

/// Under dv/dt = a - drag v with a constant a, the velocity changes by (a - drag v) times this in a time
/// `span`.
inline Real kick_duration(Real drag, Real span) {
  return drag == 0.0 ? span : -exp_minus_one(-drag * span) / drag;
}

/// The step sqrt(2 eta softening / |a|) (Springel 2005), or `limit` if that is shorter. Without softening, a
/// small fraction of the system's size takes its place.
inline Real step_for_acceleration(Real accuracy, Real softening, Real acceleration2, Real limit) {
  const Real reach = 2.0 * accuracy * (softening > 0.0 ? softening : 1e-3);
  const Real limit2 = limit * limit;
  const bool is_shorter = is_finite(acceleration2) && acceleration2 * (limit2 * limit2) > reach * reach;
  return is_shorter ? std::sqrt(reach / std::sqrt(acceleration2)) : limit;
}

/// The step of a massless or unsoftened particle, for which the softening does not tell how fast the force
/// changes. If its last step moved it by dx and changed its acceleration by da, the next step h has
///   h^2 = angle^2 |dx| / |da|,
/// and is at most twice the last. On a circular orbit it turns by `angle` radians. It shortens in a close
/// encounter, and stays finite where the acceleration or the velocity passes through zero.
inline Real next_orbit_step(Real angle, Real last, Real3 position, Real3 velocity, Real3 before,
                            Real3 after) {
  // Forces are evaluated at float32 positions, so rounding alone changes them as much as a move this long.
  const Real3 size = glm::abs(position);
  const Real rounding = 2e-7 * std::max(size.x, std::max(size.y, size.z));
  const Real move = last * glm::length(velocity) + rounding;
  const Real wanted = angle * std::sqrt(move / glm::distance(before, after));
  return wanted > 0.0 && wanted < 2.0 * last ? wanted : 2.0 * last;
}

/// Such a particle's first step is short enough for an orbit of 1e-4 of the system's size.
inline Real first_orbit_step(Real angle, Real3 velocity, Real3 acceleration) {
  const Real size = 1e-4;
  const Real speed = glm::length(velocity) + std::sqrt(size * glm::length(acceleration));
  return speed > 0.0 ? angle * size / speed : angle * size;
}

/// The longest step that cannot jump over a density cusp, for a body `away` from it that sees a core of this
/// radius.
inline Real step_near_cusp(Real away, Real core, Real3 velocity) {
  return 0.1 * std::max(away, core) / glm::length(velocity);
}

}  // namespace sombrero::formulas
