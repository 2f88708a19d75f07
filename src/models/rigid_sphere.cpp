#include "models/rigid_sphere.h"

#include "numerics/quadrature.h"

namespace sombrero::models {

RigidSphere::RigidSphere(const Galaxy& galaxy, const Scene& scene)
    : parts(populations_of(galaxy, scene)),
      point(galaxy.black_hole_mass),
      mass(total_mass(galaxy, scene)),
      has_rigid_halo(galaxy.halo.mode == HaloMode::rigid && is_present(galaxy.halo)) {
  if (has_rigid_halo)
    parts.push_back({Component::halo, halo_mass(galaxy.halo, scene), halo_profile(galaxy.halo, scene)});
  for (const Population& part : parts) size += part.mass / mass * part.profile.radius_enclosing(0.5);
}

double RigidSphere::mass_within(double r) const {
  double sum = point;
  for (const Population& part : parts) sum += part.mass * part.profile.fraction_within(r);
  return sum;
}

double force_between(const RigidSphere& one, const RigidSphere& other, double distance, const Scene& scene) {
  constexpr int kShells = 24;
  const RigidSphere& wider = one.size < other.size ? other : one;
  const RigidSphere& narrower = one.size < other.size ? one : other;
  const auto on_shell = [&](double radius) {
    return integral(-1, 1, 6, [&](double cosine) {
      const double r2 = square(distance) + square(radius) + 2 * distance * radius * cosine;
      return wider.mass_within(std::sqrt(r2)) * scene.law().force_factor(r2) * (distance + radius * cosine) /
             2;
    });
  };
  double force = narrower.point * on_shell(0);
  for (const Population& part : narrower.parts) {
    // Between two rigid halos, the smaller is treated as a point in the larger's field.
    const bool is_point =
        wider.has_rigid_halo && narrower.has_rigid_halo && part.component == Component::halo;
    for (int k = 0; k < kShells; ++k)
      force +=
          part.mass / kShells * on_shell(is_point ? 0 : part.profile.radius_enclosing((k + 0.5) / kShells));
  }
  return scene.gravity() * force;
}

}  // namespace sombrero::models
