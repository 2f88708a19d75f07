#pragma once

// Binaries and clusters with known orbits, for the tests of close encounters. G = 1.

#include <random>

#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "support/particle_files.h"

namespace sombrero::test {

inline Scene real_body_scene(Integrator integrator, double dt, Method method = Method::direct) {
  Scene scene = scene_with(method, Device::cpu, 0);
  scene.integrator = integrator;
  scene.stepping = Stepping::individual;
  scene.dt = dt;
  return scene;
}

struct BinaryOrbit {
  double first_mass, second_mass, axis, eccentricity;
  Vec3 towards_apocentre{1, 0, 0}, onward{0, 1, 0};

  [[nodiscard]] double mass() const { return first_mass + second_mass; }
  [[nodiscard]] double period() const { return 2 * kPi * std::sqrt(std::pow(axis, 3) / mass()); }
  [[nodiscard]] Vec3 separation() const { return axis * (1 + eccentricity) * towards_apocentre; }
  [[nodiscard]] Vec3 velocity() const {
    return std::sqrt(mass() / axis * (1 - eccentricity) / (1 + eccentricity)) * onward;
  }
  /// Adds the two bodies at apocentre, about that centre of mass.
  void add_to(Particles& particles, const Vec3& x = Vec3(0), const Vec3& v = Vec3(0)) const {
    particles.add(first_mass, x + second_mass / mass() * separation(), v + second_mass / mass() * velocity());
    particles.add(second_mass, x - first_mass / mass() * separation(), v - first_mass / mass() * velocity());
  }
  [[nodiscard]] Particles particles() const {
    Particles pair;
    add_to(pair);
    return pair;
  }
};

/// The osculating orbit of the first two particles.
struct PairElements {
  double axis;
  Vec3 eccentricity;  // towards the pericentre

  explicit PairElements(const Particles& particles) {
    const double mass = particles.mass[0] + particles.mass[1];
    const Vec3 x = particles.position[0] - particles.position[1],
               v = particles.velocity[0] - particles.velocity[1];
    axis = 1 / (2 / glm::length(x) - glm::dot(v, v) / mass);
    eccentricity = glm::cross(v, glm::cross(x, v)) / mass - glm::normalize(x);
  }
};

inline double newtonian_energy(const Particles& particles) {
  double energy = totals_of(particles).kinetic_energy;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      energy -=
          particles.mass[i] * particles.mass[j] / glm::distance(particles.position[i], particles.position[j]);
  }
  return energy;
}

/// A Plummer sphere of mass 1 and energy near -1/4, in which the first `binaries` stars are split into pairs
/// of 3 to 300 kT.
inline Particles cluster_with_binaries(std::size_t count, std::size_t binaries) {
  const Particles stars =
      start_simulation(preset("core-collapse", static_cast<std::int64_t>(count))).snapshot().particles;
  std::mt19937_64 random(7);
  const auto uniform = [&] { return static_cast<double>(random() >> 11U) * 0x1p-53; };
  const auto direction = [&] { return glm::normalize(Vec3(uniform(), uniform(), uniform()) - 0.5); };
  Particles all;
  for (std::size_t i = 0; i < count; ++i) {
    if (i >= binaries) {
      all.add(stars.mass[i], stars.position[i], stars.velocity[i]);
      continue;
    }
    const Vec3 outward = direction(), onward = glm::normalize(glm::cross(outward, direction()));
    const double mass = stars.mass[i], axis = 0.25 * mass * std::pow(100, -uniform());
    BinaryOrbit{0.6 * mass, 0.4 * mass, axis, std::sqrt(0.98 * uniform()), outward, onward}.add_to(
        all, stars.position[i], stars.velocity[i]);
  }
  return all;
}

inline Particles evolved(const Scene& scene, const Particles& start, double until) {
  Simulation simulation = simulate(scene, start);
  simulation.run_until(until);
  return simulation.snapshot().particles;
}

}  // namespace sombrero::test
