#include "engine/step_check.h"

#include "engine/fitting.h"
#include "engine/particle_view.h"
#include "engine/simulation_access.h"
#include "scene/particle_softening.h"

namespace sombrero {

double longest_step(Simulation& simulation, Progress& progress) {
  const Frame& frame = simulation.frame();
  const ForceView forces = simulation.force_view(progress);
  const ParticleSoftenings softenings(simulation.scene(), *simulation.state().columns);
  // The largest (acceleration / softening)^2 is found in the frame's units, where it cannot overflow.
  const double per_unit = 1 / frame.acceleration(), per_length = 1 / frame.length;
  double largest = 0;
#pragma omp parallel for reduction(max : largest) if (forces.size() > kRecordsWorthThreads)
  for (std::size_t i = 0; i < forces.size(); ++i) {
    const Vec3 acceleration = per_unit * Vec3(forces[i]);
    const double softening = per_length * softenings(i);
    if (softening > 0) largest = std::max(largest, glm::dot(acceleration, acceleration) / square(softening));
  }
  return std::sqrt(std::pow(simulation.scale_factor(), 3) / std::sqrt(largest)) * frame.time;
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

}  // namespace sombrero
