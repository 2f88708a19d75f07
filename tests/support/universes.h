#pragma once

// Matter-only universes whose evolution is known analytically, in galactic units.

#include "support/samples.h"

namespace sombrero::test {

inline constexpr double kCosmicBox = 1e5, kHubbleRate = 0.07;

inline Scene flat_universe(Method method = Method::direct, Device device = Device::cpu) {
  Scene scene{.method = method, .device = device, .softening = 100, .periodic = kCosmicBox};
  scene.cosmology = {.omega_matter = 1, .hubble = 0.7, .redshift = 20};
  return scene;
}

/// Zel'dovich's plane wave, which forms a caustic at redshift 1.
inline Particles pancake(int side, double redshift, double strength = 1) {
  Particles particles;
  particles.resize(integer_power(side, 3));
  for (int i = 0; i < std::ssize(particles); ++i) {
    const Vec3 site = (Vec3(i % side, i / side % side, i / side / side) + 0.5) / static_cast<double>(side);
    const Vec3 shift(-strength / (1 + redshift) * std::sin(2 * kPi * site.x) * kCosmicBox / kPi, 0, 0);
    particles.position[i] = kCosmicBox * site + shift;
    particles.velocity[i] = kHubbleRate * std::sqrt(1 + redshift) * shift;
    particles.mass[i] =
        3 * square(kHubbleRate) / (8 * kPi * Scene().gravity()) * std::pow(kCosmicBox / side, 3);
    particles.component[i] = Component::halo;
  }
  return particles;
}

/// The RMS distance of `found` from `wanted`, divided by the RMS distance of `wanted` from `origin`.
inline double relative_rms_error(const std::vector<Vec3>& found, const std::vector<Vec3>& wanted,
                                 const std::vector<Vec3>& origin) {
  double gaps = 0, sizes = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    gaps += square(glm::distance(found[i], wanted[i]));
    sizes += square(glm::distance(wanted[i], origin[i]));
  }
  return std::sqrt(gaps / sizes);
}

}  // namespace sombrero::test
