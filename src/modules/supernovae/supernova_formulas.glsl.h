#pragma once

// Supernova feedback, for C++ and GLSL. The remnant is not resolved, so its momentum goes to the star's gas
// neighbours, and its heat is taken to have been radiated (Hopkins et al. 2018):
//   dv_j = speed w_j (n_j - mean n),
// where n is the direction from the star, and the weight w falls off with distance. Momentum is conserved.

#include "numerics/real.glsl.h"

namespace sombrero::formulas {

/// Whether a star explodes between these two ages, in Myr. The delay is a little over 5 Myr, since many steps
/// divide that exactly, and rounding could then make a star explode twice or never.
inline bool explodes_between(Real age_before, Real age_after) {
  constexpr Real kDelay = 5.0001;
  return age_before <= kDelay && kDelay < age_after;
}

inline Real3 direction_of(const Real3& offset) {
  const Real radius = glm::length(offset);
  return radius > 0 ? offset / radius : Real3(0);
}

/// One neighbour's term in the sums of m w n and m w.
inline Real4 remnant_term(const Real3& offset, Real weight, Real mass) {
  return weight * mass * Real4(direction_of(offset), 1);
}

/// A neighbour's kick at unit speed.
inline Real3 remnant_kick(const Real3& offset, Real weight, const Real4& sums) {
  return weight * (direction_of(offset) - Real3(sums) / sums.w);
}

/// The speed in km/s, for a star of the mass `formed`. `energy` is that of the kicks at unit speed.
inline Real remnant_speed(Real formed, const Real4& sums, Real energy) {
  // Per unit of stellar mass formed, with one supernova of 1e51 erg in 91 solar masses (Kim et al. 2016).
  constexpr Real kEnergy = 5.5e5;  // (km/s)^2
  // In km/s. A remnant ends with about 3e5 Msun km/s (Kim and Ostriker 2015), but the remnants of a cluster
  // overlap, and most of their momentum cancels below the resolution. The factor is chosen to keep discs
  // thin.
  constexpr Real kMomentum = 0.1 * 3e5 / 91.0;
  return std::min(formed * kMomentum / sums.w, std::sqrt(formed * kEnergy / energy));
}

}  // namespace sombrero::formulas
