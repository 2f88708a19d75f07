#pragma once

#include "sombrero/core/vectors.h"

namespace sombrero::encounters {

/// The post-Newtonian part of a pair's relative acceleration, for the relative position x = r n and velocity
/// v:
///   -(M / r^2) (A n + B v).
/// A and B have the terms of orders 1, 2 and 2.5, for bodies without spin in harmonic coordinates (Mora and
/// Will 2004). The last is the reaction to gravitational waves.
inline Vec3 post_newtonian_acceleration(const Vec3& x, const Vec3& v, double first_mass, double second_mass,
                                        double inverse_light_speed) {
  const double mass = first_mass + second_mass, r = glm::length(x);
  if (mass == 0) return Vec3(0);
  const double nu = first_mass * second_mass / square(mass);
  const Vec3 n = x / r, beta = v * inverse_light_speed;
  // In units of the speed of light: the radial speed, its square, the squared speed, and the potential.
  const double u = glm::dot(n, beta), u2 = u * u, v2 = glm::dot(beta, beta),
               phi = mass / r * square(inverse_light_speed);
  const double a1 = (1 + 3 * nu) * v2 - 1.5 * nu * u2 - (4 + 2 * nu) * phi;
  const double b1 = (2 * nu - 4) * u;
  const double a2 =
      nu * (3 - 4 * nu) * v2 * (v2 - 1.5 * u2) + 15.0 / 8 * nu * (1 - 3 * nu) * u2 * u2 -
      phi * (nu * (6.5 - 2 * nu) * v2 + (2 + nu * (25 + 2 * nu)) * u2 - (9 + 87.0 / 4 * nu) * phi);
  const double b2 =
      u * (nu * (4.5 + 3 * nu) * u2 - nu * (7.5 + 2 * nu) * v2 + (2 + nu * (20.5 + 4 * nu)) * phi);
  const double a_waves = -1.6 * nu * phi * u * (3 * v2 + 17.0 / 3 * phi);
  const double b_waves = 1.6 * nu * phi * (v2 + 3 * phi);
  return -mass / (r * r) * ((a1 + a2 + a_waves) * n + (b1 + b2 + b_waves) * beta);
}

}  // namespace sombrero::encounters
