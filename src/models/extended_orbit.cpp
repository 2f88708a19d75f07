// The orbit's energy is that of two rigid spheres. With a(r) their relative acceleration and Phi its
// integral, their speed at the pericentre p would be
//   v^2 = 2 (Phi(A) - Phi(p)) / (1 - p^2 / A^2)            for an apocentre A, and
//   v^2 = 2 (Phi(infinity) - Phi(p)) + (e - 1) G M / p     without one.
// The start is found by integrating the Encounter backwards from the pericentre, with the lowest pericentre
// speed that brings the galaxies to their starting distance with that energy.

#include "models/extended_orbit.h"

#include "models/encounter.h"
#include "numerics/quadrature.h"

namespace sombrero::models {
namespace {

/// Integrates backwards from the pericentre until the orbit reaches `distance` or its apocentre.
RelativeOrbit traced_back(const Encounter& encounter, double pericentre, double speed, double distance) {
  constexpr int kMaxSteps = 20'000;
  constexpr double kStep = 4e-3;  // of the dynamical time
  Vec3 x(pericentre, 0, 0);
  Vec3 v(0, speed, 0);
  for (int i = 0; i < kMaxSteps && glm::length(x) < distance && glm::dot(x, v) <= 0; ++i) {
    double r = glm::length(x);
    const double full_step = kStep * r / std::sqrt(glm::dot(v, v) + encounter.attraction(r) * r);
    const double step =
        -std::min(full_step, (distance - r) * r / std::abs(glm::dot(x, v)) + 1e-3 * full_step);
    x += step / 2 * v;
    r = glm::length(x);
    const Vec3 half_kick = -step / 2 * encounter.attraction(r) / r * x;
    v += half_kick;
    v = v * std::exp(-step * encounter.decay_rate(r, glm::length(v))) + half_kick;
    x += step / 2 * v;
  }
  return {x, v};
}

}  // namespace

RelativeOrbit extended_orbit(const Scene& scene, double distance) {
  const double e = scene.orbit.eccentricity;
  const double pericentre = scene.orbit.pericentre;
  // Under another force power, an unbound orbit is continued beyond its start as the Newtonian orbit with the
  // same acceleration.
  double farthest = e < 1 ? pericentre * (1 + e) / (1 - e) : distance;
  if (e >= 1 && scene.power == 2) {
    farthest += distance + 1000 * std::max(RigidSphere(scene.galaxies[0], scene).size,
                                           RigidSphere(scene.galaxies[1], scene).size);
  }
  const Encounter encounter(scene, pericentre, farthest);
  if (farthest < pericentre * (1 + 1e-6))
    return {{pericentre, 0, 0},
            {0, std::sqrt((1 + e) * encounter.rigid_attraction(pericentre) * pericentre), 0}};

  const auto potential_rise_to = [&](double end) {
    return integral(0, std::log(end / pericentre), 160, [&](double log_ratio) {
      const double r = pericentre * std::exp(log_ratio);
      return r * encounter.rigid_attraction(r);
    });
  };
  const double far_speed2 =
      encounter.rigid_attraction(farthest) * farthest * (2 + (e - 1) * farthest / pericentre);
  const double pericentre_speed2 = e < 1
                                       ? 2 * potential_rise_to(farthest) / (1 - square(pericentre / farthest))
                                       : 2 * potential_rise_to(farthest) + far_speed2;
  const double start_speed2 = pericentre_speed2 - 2 * potential_rise_to(distance);

  // Friction can remove so much energy that the orbit would have no pericentre. It then starts with more
  // energy.
  double low =
      std::sqrt(encounter.attraction(pericentre) * pericentre * (encounter.dissipates() ? 1 + e / 2 : 1));
  double high = 4 * std::max(low, std::sqrt(pericentre_speed2));
  for (int bisection = 0; bisection < 32; ++bisection) {
    const double speed = (low + high) / 2;
    const auto [x, v] = traced_back(encounter, pericentre, speed, distance);
    (glm::length(x) >= distance && glm::dot(v, v) >= start_speed2 ? high : low) = speed;
  }
  const auto [x, v] = traced_back(encounter, pericentre, high, distance);
  return {distance * glm::normalize(x), v};
}

}  // namespace sombrero::models
