#include "scene/test_particles.h"

#include "scene/combinations.h"

namespace sombrero {

bool are_test_particles(const Scene& scene, std::span<const double> masses, bool has_free_hosts) {
  return (!has_free_hosts && (masses.size() == 1 || scene.gravity() == 0)) ||
         std::ranges::all_of(masses, [](double mass) { return mass == 0; });
}

bool suits_rkn8(const Scene& scene, const Snapshot& snapshot) {
  const bool has_free_hosts = !snapshot.halos.empty();
  // A body with friction stands for a satellite, whose softening is fitted to it.
  const bool is_dragged =
      scene.friction == true && snapshot.particles.size() == 1 && snapshot.particles.mass[0] > 0;
  return (has_free_hosts || !scene.potentials.empty()) && scene.stepping != Stepping::fixed && !is_dragged &&
         are_test_particles(scene, snapshot.particles.mass, has_free_hosts) &&
         allows_integrator(scene, Integrator::rkn8, has_free_hosts);
}

Scene scene_for_masses(Scene scene, std::span<const double> masses, bool has_free_hosts) {
  if (scene.integrator == Integrator::rkn8 && !are_test_particles(scene, masses, has_free_hosts))
    scene.integrator = Integrator::leapfrog;
  return scene;
}

}  // namespace sombrero
