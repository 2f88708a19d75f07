#include "engine/step_check.h"

#include "engine/fitting.h"
#include "engine/simulation_access.h"
#include "scene/particle_softening.h"

namespace sombrero {

double longest_step(Simulation& simulation, Progress& progress) {
  const Frame& frame = simulation.frame();
  const std::vector<glm::dvec4> forces = simulation.forces_with_own_potential(progress);
  const ParticleSoftenings softenings(simulation.scene(), *simulation.state().columns);
  double min_ratio = HUGE_VAL;  // in the frame's units, where the squared acceleration cannot overflow
  for (std::size_t i = 0; i < forces.size(); ++i) {
    const double softening = softenings(i) / frame.length;
    if (softening > 0)
      min_ratio = std::min(min_ratio, softening / glm::length(Vec3(forces[i]) / frame.acceleration()));
  }
  return std::sqrt(min_ratio * std::pow(simulation.scale_factor(), 3)) * frame.time;
}

void shorten_fitted_step(Simulation& simulation, Progress& progress) {
  // a margin, since another method or device gives slightly different forces
  constexpr double kNearLimit = 0.9;
  if (simulation.step_counts().stepping != "fixed" || simulation.scene().cosmology.expands()) return;
  const double longest = longest_step(simulation, progress);
  Scene scene = simulation.scene();
  if (!(longest > 0 && *scene.dt > kNearLimit * longest)) return;
  scene.dt = two_digits(kFittedStep * longest);
  simulation.reconfigure(scene);
}

std::string describe_shared_steps(Device device) {
  return fmt::format("{} all particles share one step, the shortest that any needs",
                     device == Device::gpu ? "on the GPU" : "with this method or integrator");
}

}  // namespace sombrero
