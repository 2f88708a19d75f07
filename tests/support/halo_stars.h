#pragma once

// Test particles in the Milky Way, for the tests and the benchmark of their integrator.

#include "sombrero/core/random.h"
#include "sombrero/core/scene.h"

namespace sombrero::problems {

inline Scene milky_way_host() {
  Scene scene;
  scene.method = Method::direct;
  scene.potentials = {{.kind = PotentialKind::mw2014}};
  return scene;
}

/// Massless, isotropic, evenly spread in ln r from 4 to 50 kpc, and with a dispersion of 120 km/s.
inline Particles halo_stars(std::size_t count) {
  Particles stars;
  for (std::size_t i = 0; i < count; ++i) {
    Random random(1, i);
    const auto gaussian = [&] { return Vec3{random.normal(), random.normal(), random.normal()}; };
    const double radius = 4 * std::pow(12.5, random.uniform());
    const Vec3 position = radius * glm::normalize(gaussian());
    stars.add(0, position, 120.0 * gaussian());
  }
  return stars;
}

}  // namespace sombrero::problems
