#pragma once

#include "scene/expansion.h"

namespace sombrero {

/// The Hubble parameter at that scale factor, as a speed over a length. In static space it is the one that
/// defines the scene's virial masses.
inline double hubble_parameter(const Scene& scene, double a) {
  const Cosmology& universe = scene.cosmology;
  if (!universe.expands())
    return 0.1 *
           universe.hubble.value_or(scene.galaxies.empty() ? Halo().hubble : scene.galaxies[0].halo.hubble);
  const double curvature = 1 - universe.omega_matter - universe.lambda();
  return hubble_rate_of(scene) *
         std::sqrt(std::max((universe.omega_matter / a + curvature) / (a * a) + universe.lambda(), 0.0));
}

/// 3 H^2 / 8 pi G, in physical lengths.
inline double critical_density_at(const Scene& scene, double a) {
  return 3 * square(hubble_parameter(scene, a)) / (8 * kPi * scene.gravity());
}

}  // namespace sombrero
