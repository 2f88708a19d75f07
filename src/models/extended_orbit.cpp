// Each galaxy is taken for a rigid sphere. With a(r) their relative acceleration and Phi its integral, the
// speed at the pericentre p is
//   v^2 = 2 (Phi(A) - Phi(p)) / (1 - p^2 / A^2)            for an apocentre A, and
//   v^2 = 2 (Phi(infinity) - Phi(p)) + (e - 1) G M / p     without one.
// The start is found by following the orbit back from there.

#include "models/extended_orbit.h"

#include "models/rigid_sphere.h"
#include "numerics/quadrature.h"
#include "sombrero/core/errors.h"

namespace sombrero::models {
RelativeOrbit extended_orbit(const Scene& scene, double distance) {
  if (scene.power != 2 || scene.dimensions != 3 || scene.gravity() == 0)
    throw InputError("orbit.model = extended needs Newton's law in 3D; set it to point-masses");
  const RigidSphere first(scene.galaxies[0], scene), second(scene.galaxies[1], scene);
  if (first.mass == 0 || second.mass == 0)
    throw InputError("orbit.model = extended needs a mass in both galaxies");

  const double e = scene.orbit.eccentricity;
  const double pericentre = scene.orbit.pericentre;
  const double farthest =
      e < 1 ? pericentre * (1 + e) / (1 - e) : 2 * distance + 1000 * std::max(first.size, second.size);
  constexpr int kNodes = 160;
  const double span = std::log(farthest / pericentre);
  std::vector<double> strengths(kNodes + 1);  // r^2 a, which is smooth in ln(r)
#pragma omp parallel for
  for (int i = 0; i <= kNodes; ++i) {
    const double r = pericentre * std::exp(span * i / kNodes);
    strengths[i] = r * r * force_between(first, second, r, scene) * (1 / first.mass + 1 / second.mass);
  }
  if (span < 1e-6) return {{pericentre, 0, 0}, {0, std::sqrt(strengths[0] / pericentre), 0}};
  const auto strength_at = [&](double stretch) {
    const double place = std::clamp(kNodes * stretch / span, 0.0, kNodes - 1e-9);
    return glm::mix(strengths[static_cast<int>(place)], strengths[static_cast<int>(place) + 1],
                    glm::fract(place));
  };
  const double climb = integral(0, span, kNodes, [&](double stretch) {
    return strength_at(stretch) / (pericentre * std::exp(stretch));
  });
  const double strength = scene.gravity() * (first.mass + second.mass);
  const double speed2 = e < 1 ? 2 * climb / (1 - square(pericentre / farthest))
                              : 2 * (climb + strength / farthest) + (e - 1) * strength / pericentre;

  Vec3 x(pericentre, 0, 0);
  Vec3 v(0, std::sqrt(speed2), 0);
  while (glm::length(x) < distance && glm::dot(x, v) <= 0) {
    const double step = -2e-4 * glm::length(x) / glm::length(v);
    x += step / 2 * v;
    v -= step * strength_at(std::log(glm::length(x) / pericentre)) / std::pow(glm::length(x), 3) * x;
    x += step / 2 * v;
  }
  return {distance * glm::normalize(x), v};
}

}  // namespace sombrero::models
