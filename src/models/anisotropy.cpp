// Cuddeford's (1991) models, f = L^(-2 beta) g(E + L^2 / (2 r_a^2)), which include Osipkov and Merritt's and
// those of constant beta. With s^2 = 1 + r^2 / r_a^2 and u = (v_r, s v_t):
//   rho r^(2 beta) s^(2 - 2 beta) ~ integral of g u^(2 - 2 beta) du,
// which is Eddington's problem in 3 - 2 beta dimensions. The angle of u from the radius has the density
// sin^(1 - 2 beta).

#include "models/anisotropy.h"

#include "sombrero/core/errors.h"

namespace sombrero::models {
namespace {

double tangential_scale_at(double r, const Anisotropy& anisotropy) {
  return anisotropy.radius ? std::hypot(1.0, r / *anisotropy.radius) : 1;
}

std::vector<double> augmented_density(const Anisotropy& anisotropy, const RadialProfile& profile,
                                      const MeridianGrid& grid) {
  std::vector<double> density(MeridianGrid::kNodes);
  for (int i = 0; i < MeridianGrid::kNodes; ++i) {
    const double r = grid.safe_node(i);
    density[i] = std::exp(profile.log_density(r)) * std::pow(r, 2 * anisotropy.beta) *
                 std::pow(tangential_scale_at(r, anisotropy), 2 - 2 * anisotropy.beta);
  }
  return density;
}

/// The fraction of the mass that is in excess of the profile, because f is clipped at zero.
double excess_of(const Anisotropy& anisotropy, const RadialProfile& profile, const MeridianGrid& grid,
                 const std::vector<double>& potential) {
  const std::vector<double> wanted = augmented_density(anisotropy, profile, grid);
  const Eddington found(potential, wanted, 3 - 2 * anisotropy.beta);
  double excess = 0;
  for (int i = 1; i + 1 < MeridianGrid::kNodes; ++i) {
    const double mass = profile.fraction_within(grid.node(i + 1)) - profile.fraction_within(grid.node(i));
    if (mass > 0 && wanted[i] > 0) excess += mass * std::max(found.density(i) / wanted[i] - 1, 0.0);
  }
  return excess;
}

}  // namespace

AnisotropicOrbits::AnisotropicOrbits(const Anisotropy& anisotropy, const RadialProfile& profile,
                                     const MeridianGrid& grid, const std::vector<double>& potential)
    : anisotropy_(anisotropy),
      speeds_(potential, augmented_density(anisotropy, profile, grid), 3 - 2 * anisotropy.beta) {
  constexpr double kMaxExcess = 0.01;
  const double excess =
      excess_of(anisotropy, profile, grid, potential) - excess_of({}, profile, grid, potential);
  if (!(excess <= kMaxExcess)) {
    throw InputError(
        "anisotropy: no equilibrium of this profile has orbits so radial, as they would overfill its centre "
        "by {:.2g}% of its mass; lower anisotropy, or raise anisotropy_radius",
        100 * excess);
  }
}

Vec3 AnisotropicOrbits::velocity(int node, const Vec3& position, Random& random) const {
  double angle = kPi * random.uniform();
  while (random.uniform() > std::pow(std::sin(angle), 1 - 2 * anisotropy_.beta))
    angle = kPi * random.uniform();
  const double r = glm::length(position);
  const Vec3 outward = r > 0 ? Vec3(std::hypot(position.x, position.y), 0, position.z) / r : Vec3(1, 0, 0);
  const Vec3 around = random.direction(2);
  const Vec3 across(-outward.z * around.x, around.y, outward.x * around.x);
  return speeds_.speed(node, random) *
         (std::cos(angle) * outward + std::sin(angle) / tangential_scale_at(r, anisotropy_) * across);
}

}  // namespace sombrero::models
