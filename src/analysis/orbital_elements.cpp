#include "analysis/orbital_elements.h"

#include <glm/trigonometric.hpp>

namespace sombrero {
namespace {

/// An eccentricity, or the sine of an inclination, below this is rounding, and has no direction.
constexpr double kUndirected = 1e-12;

/// From 0 up to, but not including, 360.
double degrees_in_one_turn(double radians) {
  return radians < -kUndirected ? glm::degrees(radians) + 360 : std::max(glm::degrees(radians), 0.0) + 0.0;
}

double angle_about(const Vec3& normal, const Vec3& from, const Vec3& to) {
  return degrees_in_one_turn(std::atan2(glm::dot(glm::cross(from, to), normal), glm::dot(from, to)));
}

/// A radial orbit has no plane of its own, and takes the least inclined one that holds it.
Vec3 orbit_normal(const Vec3& direction, const Vec3& velocity) {
  const Vec3 turning = glm::cross(direction, velocity);
  if (glm::length(turning) > 1e-15 * glm::length(velocity)) return glm::normalize(turning);
  const Vec3 upward = Vec3(0, 0, 1) - direction.z * direction;
  return glm::length(upward) > kUndirected ? glm::normalize(upward) : Vec3(0, -1, 0);
}

}  // namespace

OrbitalElements orbital_elements(const Vec3& offset, const Vec3& velocity, double mu) {
  const double r = glm::length(offset);
  if (!(r > 0 && mu > 0)) return {};
  const Vec3 momentum = glm::cross(offset, velocity), normal = orbit_normal(offset / r, velocity);
  const Vec3 runge_lenz = glm::cross(velocity, momentum) / mu - offset / r;
  const double inverse_axis = 2 / r - glm::dot(velocity, velocity) / mu;
  const double a = 1 / inverse_axis, e = glm::length(runge_lenz), tilt = std::hypot(normal.x, normal.y);
  const Vec3 to_node = tilt > kUndirected ? Vec3(-normal.y, normal.x, 0) / tilt : Vec3(1, 0, 0);
  const Vec3 to_pericentre = e > kUndirected ? runge_lenz : to_node;

  OrbitalElements orbit{.semi_major_axis = a,
                        .eccentricity = e,
                        .inclination = glm::degrees(std::atan2(tilt, normal.z)),
                        .node = degrees_in_one_turn(std::atan2(to_node.y, to_node.x)),
                        .argument_of_pericentre = angle_about(normal, to_node, to_pericentre),
                        .true_anomaly = angle_about(normal, to_pericentre, offset),
                        .pericentre = glm::dot(momentum, momentum) / mu / (1 + e),
                        .apocentre = inverse_axis > 0 ? a * (1 + e) : HUGE_VAL,
                        .period = inverse_axis > 0 ? 2 * kPi * a * std::sqrt(a / mu) : HUGE_VAL};
  // This is e sin E for the eccentric anomaly E, or e sinh F for the hyperbolic anomaly F.
  const double radial = glm::dot(offset, velocity) * std::sqrt(std::abs(inverse_axis) / mu);
  if (inverse_axis <= 0) {
    orbit.mean_anomaly = glm::degrees(radial - std::asinh(radial / e));
  } else if (e < 0.5) {
    // From the true anomaly, so that the two agree where rounding decides the pericentre's direction.
    const double f = glm::radians(orbit.true_anomaly);
    const double eccentric = std::atan2(std::sqrt(1 - e * e) * std::sin(f), e + std::cos(f));
    orbit.mean_anomaly = degrees_in_one_turn(eccentric - e * std::sin(eccentric));
  } else {
    orbit.mean_anomaly = degrees_in_one_turn(std::atan2(radial, 1 - r * inverse_axis) - radial);
  }
  return orbit;
}

}  // namespace sombrero
