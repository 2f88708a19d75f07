// Chandrasekhar's (1943) formula. A mass m that moves at v through a density rho, whose velocities are
// Maxwellian with dispersion sigma, slows at the rate
//   4 pi G^2 m rho ln(Lambda) (erf X - 2 X exp(-X^2) / sqrt(pi)) / v^3,   X = v / (sqrt(2) sigma).
// rho follows from Poisson's equation. sigma follows from the Jeans equation for an isotropic sphere, with
// the density and gravity that the host has at a latitude of 30 degrees, which is the median over a sphere.

#include "scene/friction_law.h"

#include "numerics/quadrature.h"

namespace sombrero {
namespace {

constexpr int kProfileNodes = 177;
constexpr double kProfileSpacing = std::numbers::ln10 / 16;

}  // namespace

bool allows_friction(const Scene& scene) {
  return scene.friction != false && scene.dimensions == 3 && scene.power == 2 && scene.periodic == 0 &&
         scene.gravity() > 0;
}

Medium::Medium(Field field, double scale, bool is_interpolated, std::optional<double> grown_at)
    : field_(std::move(field)),
      grown_at_(grown_at),
      innermost_(1e-6 * scale),
      stencil_(is_interpolated ? 0.02 : 1e-4),
      table_(kProfileNodes) {
  const Vec3 ray(std::sqrt(0.375), std::sqrt(0.375), 0.5);
  const double time = grown_at.value_or(0);
  const auto gravity = [&](double r) { return std::max(-glm::dot(field_(r * ray, time), ray), 0.0); };
  double pressure = 0;
  for (int i = kProfileNodes - 1; i >= 0; --i) {
    const double r = innermost_ * std::exp(i * kProfileSpacing);
    pressure += integral(r, r * std::exp(kProfileSpacing), 1,
                         [&](double farther) { return density(farther * ray, time) * gravity(farther); });
    const double here = density(r * ray, time);
    // Where the density on the ray is zero, the dispersion of an isothermal sphere is used.
    const double isothermal = gravity(r) * r / 2;
    const glm::dvec2 values(gravity(r) * r * r, here > 0 && pressure > 0 ? pressure / here : isothermal);
    table_[i] = glm::log(glm::max(values, std::numeric_limits<double>::min()));
  }
}

Medium::Field Medium::spherical_field(const std::function<double(double)>& mass_within) {
  return [mass_within](const Vec3& x, double /*time*/) {
    const double r = glm::length(x);
    return -mass_within(r) / (r * r * r) * x;
  };
}

double Medium::density(const Vec3& offset, double time) const {
  const double reach = stencil_ * glm::length(offset);
  double convergence = 0;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 step(0);
    step[axis] = reach;
    convergence += (field_(offset - step, time) - field_(offset + step, time))[axis] / (2 * reach);
  }
  // Near a point mass, the finite-difference error is below this.
  const double floor = 7 * square(stencil_) * glm::length(field_(offset, time)) / glm::length(offset);
  return convergence > floor ? convergence / (4 * kPi) : 0;
}

double Medium::growth(const Vec3& offset, double time) const {
  return grown_at_ && time < *grown_at_
             ? glm::length(field_(offset, time)) / glm::length(field_(offset, *grown_at_))
             : 1;
}

glm::dvec2 Medium::profile_at(double r) const {
  const double position =
      std::fmin(std::fmax(std::log(r / innermost_) / kProfileSpacing, 0), kProfileNodes - 1.001);
  const auto below = static_cast<std::size_t>(position);
  return glm::exp(glm::mix(table_[below], table_[below + 1], glm::fract(position)));
}

double Wake::rate(double speed) const {
  if (!(strength > 0 && dispersion2 > 0)) return 0;
  const double thermal = std::sqrt(2 * dispersion2);
  const double ratio = speed / thermal;
  if (ratio < 1e-2) return strength * 4 / (3 * std::sqrt(kPi) * std::pow(thermal, 3));
  return strength * (std::erf(ratio) - 2 * ratio * std::exp(-square(ratio)) / std::sqrt(kPi)) /
         std::pow(speed, 3);
}

// The rate falls steeply with the speed, so a large change is made in substeps, by the midpoint rule.
double Wake::factor(double speed, double duration) const {
  constexpr int kMaxSubsteps = 200;
  constexpr double kChangePerSubstep = 0.1;
  double product = 1;
  for (int substep = 0; substep < kMaxSubsteps && duration != 0; ++substep) {
    const double first = rate(product * speed);
    if (!std::isnormal(first)) break;
    const double step = std::clamp(duration, -kChangePerSubstep / first, kChangePerSubstep / first);
    product *= std::exp(-step * rate(product * speed * std::exp(-step * first / 2)));
    duration -= step;
  }
  return product;
}

// Unless it is given, ln(Lambda) = ln(1 + M(<r) / m), after Boylan-Kolchin et al. (2008).
Wake wake_of_body(const Medium& host, const Vec3& offset, double time, double mass,
                  std::optional<double> coulomb_logarithm) {
  if (!(mass > 0)) return {};
  const double r = glm::length(offset), growth = host.growth(offset, time);
  const double logarithm = coulomb_logarithm.value_or(std::log1p(growth * host.mass_within(r) / mass));
  return {4 * kPi * mass * host.density(offset, time) * logarithm, growth * host.dispersion2(r)};
}

// Impact parameters run from the satellite's size, b, to its distance: ln(Lambda) = ln(1 + r^2 / b^2) / 2,
// but at most that of a point mass. With b as half the half-mass radius, the LMC at 50 kpc has 1.0, where
// Agama's calibration against live galaxies gives 0.9.
Wake wake_of_extended_body(const Medium& host, const Vec3& offset, double time, double mass,
                           double half_mass_radius) {
  const double r = glm::length(offset);
  const double of_point = std::log1p(host.growth(offset, time) * host.mass_within(r) / mass);
  return wake_of_body(host, offset, time, mass,
                      std::min(std::log1p(square(2 * r / half_mass_radius)) / 2, of_point));
}

// Each raises a wake in the other, with the mass that it has within twice their distance. The constants are
// fitted to the merging times of live halos with mass ratios from 1 to 30.
Wake wake_of_halo(const Medium& host, const Vec3& offset, double time, const Medium& halo) {
  constexpr double kWidestRatio = 30;
  const double r = glm::length(offset);
  const auto strength = [&](const Medium& moving, const Medium& medium) {
    const double mass = moving.mass_within(2 * r);
    return wake_of_body(medium, offset, time, mass, 0.3 + 0.2 * std::log1p(medium.mass_within(r) / mass))
        .strength;
  };
  const double ratio = std::min(host.mass_within(2 * r) / halo.mass_within(2 * r), kWidestRatio);
  return {strength(halo, host) + std::pow(ratio, 0.6) * strength(host, halo),
          host.dispersion2(r) + halo.dispersion2(r)};
}

}  // namespace sombrero
