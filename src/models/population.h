#pragma once

#include <optional>

#include "models/profiles.h"
#include "sombrero/core/particles.h"
#include "sombrero/core/scene.h"

namespace sombrero::models {

/// One extended, massive part of a galaxy, symmetric about the z axis and the plane z = 0.
struct Population {
  Component component;
  double mass;
  RadialProfile profile;
  double height = 0;  // of a disc's sech^2 layer; zero for a spheroid
  double axis_ratio = 1;

  [[nodiscard]] bool is_disc() const { return height > 0; }
  /// The log density, up to a constant.
  [[nodiscard]] double log_density(double radius, double z) const;
};

/// Every part with mass, including a halo that is live but not one that is rigid.
std::vector<Population> populations_of(const Galaxy& galaxy, const Scene& scene);

/// Whether the halo is on, and has a mass, a speed or a virial mass.
inline bool is_present(const Halo& halo) {
  return halo.mode != HaloMode::off && (halo.mass > 0 || halo.speed > 0 || halo.virial_mass > 0);
}
/// The default cutoff. At this distance, the taper removes under 0.5% of the mass within the virial radius.
inline constexpr double kCutoffInVirialRadii = 2.5;
/// For a halo that is specified by its virial mass.
double virial_radius(const Halo& halo, const Scene& scene);
RadialProfile halo_profile(const Halo& halo, const Scene& scene);
/// Zero when the halo is off.
double halo_mass(const Halo& halo, const Scene& scene);
double total_mass(const Galaxy& galaxy, const Scene& scene);
/// The enclosed mass, for a radius beyond the stars.
double mass_within(const Galaxy& galaxy, const Scene& scene, double radius);

}  // namespace sombrero::models
