#pragma once

// The standard tests of gas dynamics, with gamma = 5/3. The benchmarks plot them at a higher resolution.

#include "particles/columns.h"
#include "sombrero/engine/simulation.h"

namespace sombrero::problems {

inline constexpr double kGamma = 5.0 / 3;

struct GasProblem {
  Scene scene{.units = UnitSystem::n_body, .device = Device::cpu, .gas = {.model = GasModel::adiabatic}};
  Particles particles;

  void add(double mass, const Vec3& position, const Vec3& velocity, double energy) {
    particles.add(mass, position, velocity, Component::gas);
    make_optional_column(particles, "u").back() = energy;
  }
  [[nodiscard]] Simulation start() const { return {scene, {particles}}; }
};

/// A periodic unit box, with no gravity and no particles yet.
inline GasProblem unit_box(int dimensions) {
  GasProblem problem;
  problem.scene.dimensions = dimensions;
  problem.scene.periodic = 1;
  problem.scene.gravitational_constant = 0;
  return problem;
}

inline std::vector<Vec3> lattice(int side, int dimensions) {
  std::vector<Vec3> sites;
  for (int i = 0; i < integer_power(side, dimensions); ++i) {
    const Vec3 site = (Vec3(glm::ivec3(i % side, i / side % side, i / side / side)) + 0.5) / double(side);
    sites.emplace_back(site.x, site.y, dimensions == 3 ? site.z : 0);
  }
  return sites;
}

/// Sod (1978): density and pressure are 1 and 1 below x = 1/2, and 2^-dimensions and 0.1 above.
inline GasProblem shock_tube(int side, int dimensions) {
  GasProblem problem = unit_box(dimensions);
  const double mass = std::pow(side, -dimensions);
  for (const Vec3& x : lattice(side, dimensions)) {
    if (x.x < 0.5) problem.add(mass, x, Vec3(0), 1 / (kGamma - 1));
  }
  for (const Vec3& x : lattice(side / 2, dimensions)) {
    if (x.x > 0.5) problem.add(mass, x, Vec3(0), 0.1 * std::exp2(dimensions) / (kGamma - 1));
  }
  return problem;
}

/// The shock tube's exact density and velocity, where (x - 1/2) / t equals `speed` (Toro 2009).
inline glm::dvec2 shock_tube_at(double speed, int dimensions) {
  const double thin = std::exp2(-dimensions);
  const double sound = std::sqrt(kGamma);
  const auto behind_fan = [&](double pressure) { return 3 * sound * (1 - std::pow(pressure, 0.2)); };
  double low = 0.1, pressure = 1;
  while (pressure - low > 1e-12) {
    const double p = (low + pressure) / 2;
    (behind_fan(p) > (p - 0.1) * std::sqrt(0.75 / thin / (p + 0.025)) ? low : pressure) = p;
  }
  const double flow = behind_fan(pressure);
  const double shocked = thin * (pressure + 0.025) / (pressure / 4 + 0.1);
  if (speed > flow)
    return speed < flow * shocked / (shocked - thin) ? glm::dvec2(shocked, flow) : glm::dvec2(thin, 0);
  const double velocity = std::clamp(0.75 * (sound + speed), 0.0, flow);
  return {std::pow(1 - velocity / (3 * sound), 3), velocity};
}

/// Sedov (1959): a unit of energy at the centre of cold gas of unit density.
inline GasProblem blast(int side) {
  GasProblem problem = unit_box(3);
  const std::vector<Vec3> sites = lattice(side, 3);
  const auto is_hot = [&](const Vec3& x) { return glm::length(x - 0.5) * side < 2; };
  const auto hot = static_cast<double>(std::ranges::count_if(sites, is_hot));
  const double mass = std::pow(side, -3);
  for (const Vec3& x : sites) problem.add(mass, x, Vec3(0), is_hot(x) ? 1 / (hot * mass) : 1e-6);
  return problem;
}

inline double blast_radius(double time) { return 1.152 * std::pow(time, 0.4); }

/// Evrard (1988): a cold sphere with G = M = R = 1, whose density falls as 1 / r.
inline GasProblem collapse(int side) {
  GasProblem problem;
  problem.scene.method = Method::tree;
  problem.scene.softening = 0.01;
  for (const Vec3& site : lattice(side, 3)) {
    const Vec3 x = 2.0 * site - 1.0;
    if (glm::length(x) < 1) problem.add(1, x * std::sqrt(glm::length(x)), Vec3(0), 0.05);
  }
  std::ranges::fill(problem.particles.mass, 1 / static_cast<double>(problem.particles.size()));
  return problem;
}

/// The Kelvin-Helmholtz test: a band of twice the density shears through the rest at equal pressure. The
/// perturbation's wavelength is half the box.
inline GasProblem shear_layer(int side) {
  GasProblem problem = unit_box(2);
  const int dense_side = 4 * static_cast<int>(std::lround(side * std::sqrt(2.0) / 4));
  for (const bool is_band : {false, true}) {
    const double density = is_band ? square(double(dense_side) / side) : 1;
    for (const Vec3& x : lattice(is_band ? dense_side : side, 2)) {
      const double depth = 0.25 - std::abs(x.y - 0.5);
      if ((depth > 0) != is_band) continue;
      const double ripple = 0.05 * std::sin(4 * kPi * x.x) * std::exp(-square(depth / 0.05));
      problem.add(std::pow(side, -2), x, {0.5 * std::tanh(depth / 0.015), ripple, 0},
                  2.5 / density / (kGamma - 1));
    }
  }
  return problem;
}

}  // namespace sombrero::problems
