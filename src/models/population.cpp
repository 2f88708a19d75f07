#include "models/population.h"

namespace sombrero::models {

double Population::log_density(double radius, double z) const {
  if (!is_disc()) return profile.log_density(std::hypot(radius, z / axis_ratio));
  const double layer = std::abs(z) / height;
  // ln sech^2, in a form that cannot overflow.
  return profile.log_density(radius) - 2 * (layer + std::log1p(std::exp(-2 * layer)));
}

// M = overdensity (3 H^2 / (8 pi G)) (4 pi R^3 / 3), with H in km/s/kpc.
double virial_radius(const Halo& halo, const Scene& scene) {
  return std::cbrt(2 * scene.gravity() * halo.virial_mass / (halo.overdensity * square(0.1 * halo.hubble)));
}

RadialProfile halo_profile(const Halo& halo, const Scene& scene) {
  if (halo.virial_mass == 0 || halo.mode == HaloMode::off) return profile_of(halo);
  const double radius = virial_radius(halo, scene);
  return profile_of(Halo{.profile = halo.profile,
                         .radius = radius / halo.concentration,
                         .cutoff = halo.cutoff.value_or(kCutoffInVirialRadii * radius)});
}

double halo_mass(const Halo& halo, const Scene& scene) {
  if (halo.mode == HaloMode::off) return 0;
  if (halo.virial_mass > 0) {
    // The density is that of the halo without a cutoff, wherever the cutoff is.
    const double radius = virial_radius(halo, scene);
    Halo untruncated = halo;
    untruncated.cutoff = 30 * radius;
    const RadialProfile whole = halo_profile(untruncated, scene);
    return halo.virial_mass * halo_profile(halo, scene).raw_mass() /
           (whole.raw_mass() * whole.fraction_within(radius));
  }
  if (halo.speed == 0) return halo.mass;
  // A logarithmic halo of core a has G M(<r) = speed^2 a^(P-1) x^3 / (1 + x^2), with x = r / a.
  return square(halo.speed) * std::pow(halo.radius, scene.power - 4) * profile_of(halo).raw_mass() /
         scene.gravity();
}

double total_mass(const Galaxy& galaxy, const Scene& scene) {
  return galaxy.disc.mass + galaxy.bulge.mass + galaxy.dust.mass + galaxy.gas.mass + galaxy.black_hole_mass +
         halo_mass(galaxy.halo, scene) + static_cast<double>(galaxy.clusters.count) * galaxy.clusters.mass;
}

double mass_within(const Galaxy& galaxy, const Scene& scene, double radius) {
  return total_mass(galaxy, scene) -
         halo_mass(galaxy.halo, scene) * (1 - halo_profile(galaxy.halo, scene).fraction_within(radius));
}

std::vector<Population> populations_of(const Galaxy& galaxy, const Scene& scene) {
  std::vector<Population> parts;
  const auto add_profile = [&](Component component, double mass, const RadialProfile& profile, double height,
                               double axis_ratio) {
    parts.push_back(
        {component, mass, scene.dimensions == 2 ? profile.flattened() : profile, height, axis_ratio});
  };
  const auto add = [&](Component component, double mass, const auto& description, double height,
                       double axis_ratio) {
    if (mass > 0) add_profile(component, mass, profile_of(description), height, axis_ratio);
  };
  add(Component::disc, galaxy.disc.mass, galaxy.disc, galaxy.disc.height, 1);
  add(Component::bulge, galaxy.bulge.mass, galaxy.bulge, 0, galaxy.bulge.axis_ratio);
  if (const double mass = galaxy.halo.mode == HaloMode::live ? halo_mass(galaxy.halo, scene) : 0; mass > 0)
    add_profile(Component::halo, mass, halo_profile(galaxy.halo, scene), 0, 1);
  add(Component::dust, galaxy.dust.mass, galaxy.dust, galaxy.dust.height, 1);
  // The thickness of isothermal gas depends on the potential, which is not yet known, so half the stellar
  // disc's height is used instead.
  if (galaxy.gas.mass > 0)
    add_profile(Component::gas, galaxy.gas.mass, profile_of(galaxy.gas, galaxy.disc),
                galaxy.gas.height.value_or(galaxy.disc.height / 2), 1);
  const Bulge cluster_system{.profile = BulgeProfile::plummer,
                             .radius = galaxy.clusters.radius,
                             .cutoff = 8 * galaxy.clusters.radius};
  // Massless clusters still need orbits, so they are given the smallest positive mass.
  const double cluster_mass = std::max(galaxy.clusters.mass, std::numeric_limits<double>::min());
  add(Component::cluster, static_cast<double>(galaxy.clusters.count) * cluster_mass, cluster_system, 0, 1);
  return parts;
}

}  // namespace sombrero::models
