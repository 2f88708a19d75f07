// Each prescription gives a star of the trailing tail, on axes that point away from the host, along the
// orbit, and along the angular momentum. The leading tail is its image through the progenitor's centre.

#include "modules/spray/prescriptions.h"

#include <algorithm>

namespace sombrero::modules::spray {
namespace {

// Chen et al. (2025). The distance and four angles are Gaussian, and the speed is that of escape from a point
// mass.
PhasePoint after_chen(const TidalState& progenitor, Random& random) {
  constexpr double kCorrelation = -0.7;  // between the distance and the azimuth of the velocity
  const double deviate = random.normal(), independent = random.normal();
  const double correlated = kCorrelation * deviate + std::sqrt(1 - square(kCorrelation)) * independent;
  // One draw in 400,000 would be negative.
  const double distance = progenitor.jacobi_radius * std::max(1.6 + 0.35 * deviate, 0.1);
  const double azimuth = -30 + 23 * random.normal(), latitude = 12 * random.normal();
  return {
      distance * direction_at(azimuth, latitude),
      std::sqrt(2 * progenitor.mass / distance) * direction_at(20 + 20 * correlated, 22 * random.normal())};
}

// Fardal et al. (2015), with the dispersions at their upper limit of 0.4, as gala has them.
PhasePoint after_fardal(const TidalState& progenitor, double angular_speed, Random& random) {
  const double radial = 2 + 0.4 * random.normal(), vertical = 0.5 * random.normal();
  const double forward = 0.3 + 0.4 * random.normal(), rising = 0.5 * random.normal();
  return {progenitor.jacobi_radius * Vec3(radial, 0, vertical),
          progenitor.jacobi_radius * angular_speed * Vec3(0, forward, rising)};
}

}  // namespace

PhasePoint draw_release(SprayPrescription prescription, const TidalState& progenitor, bool leads,
                        Random& random) {
  const Vec3 outward = glm::normalize(progenitor.orbit.position);
  const Vec3 spin = glm::cross(outward, progenitor.orbit.velocity);
  // A radial orbit has no plane, so each star takes one at random.
  const Vec3 pole = glm::normalize(glm::length(spin) > 1e-9 * glm::length(progenitor.orbit.velocity)
                                       ? spin
                                       : glm::cross(outward, random.direction(3)));
  const glm::dmat3 axes = (leads ? -1.0 : 1.0) * glm::dmat3(outward, glm::cross(pole, outward), pole);
  const double angular_speed = glm::length(spin) / glm::length(progenitor.orbit.position);
  const PhasePoint star = prescription == SprayPrescription::chen
                              ? after_chen(progenitor, random)
                              : after_fardal(progenitor, angular_speed, random);
  return {axes * star.position, axes * star.velocity};
}

}  // namespace sombrero::modules::spray
