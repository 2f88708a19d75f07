// The speed-up from individual time steps.

#include "benchmarks.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"

namespace sombrero::benchmarks {
namespace {

/// The longest fixed step that meets every particle's step criterion.
double equally_accurate_step(Simulation& simulation) {
  const Scene& scene = simulation.scene();
  double strongest = 0;
  for (const glm::dvec4& force : simulation.forces())
    strongest = std::max(strongest, glm::length(Vec3(force)));
  return std::sqrt(2 * *scene.step_accuracy * *scene.softening / strongest) / units_of(scene.units).time_unit;
}

void compare_steps(std::string_view name, Scene scene, double target, Scorecard& card) {
  constexpr int kRounds = 4;
  constexpr int kFixedSteps = 8;
  scene.particles = 100'000;
  scene.device = Device::cpu;
  scene.galaxies[0].halo.mode = HaloMode::live;
  scene.dt.reset();
  scene.step_accuracy = 0.02;
  for (const Method method : {Method::tree, Method::blur}) {
    scene.method = method;
    Simulation individual = start_simulation(scene);
    Scene fixed_scene = individual.scene();
    fixed_scene.stepping = Stepping::fixed;
    fixed_scene.dt = equally_accurate_step(individual);
    Simulation fixed(fixed_scene, individual.snapshot());
    const double energy = diagnose(individual).energy();
    double individual_seconds = HUGE_VAL;
    double fixed_seconds = HUGE_VAL;
    for (int round = 0; round < kRounds; ++round) {
      individual_seconds = std::min(individual_seconds, fastest(1, [&] { individual.step(); }));
      fixed_seconds = std::min(
          fixed_seconds, fastest(1, [&] { fixed.run_until(fixed.time() + kFixedSteps * *fixed_scene.dt); }));
    }
    const double ratio = *individual.scene().dt / *fixed_scene.dt;
    const std::string label = fmt::format("{}, `{}`", name, name_of(method));
    Scorecard::note(label + ": forces saved, times",
                    ratio * kRounds * static_cast<double>(individual.size()) /
                        static_cast<double>(individual.step_counts().particle_steps));
    Scorecard::note(label + ": change of energy, %",
                    100 * std::abs(diagnose(individual).energy() / energy - 1));
    card.at_least(label + ": speed-up", ratio * fixed_seconds / kFixedSteps / individual_seconds, target);
  }
}

}  // namespace

bool step_speed() {
  Scorecard card;
  Scene m104 = open_source("sombrero-3d").scene;
  m104.softening = 0.01;
  compare_steps("M104 at 10 pc", m104, 10, card);
  Scene milky_way = open_source("milky-way").scene;
  milky_way.softening = 0.05;
  compare_steps("Milky Way at 50 pc", milky_way, 2.5, card);
  milky_way.galaxies[0].bulge = {.mass = 1.43e10, .radius = 0.7, .cutoff = 8, .share = 0.2};
  milky_way.galaxies[0].halo = {.mass = 1.2e12, .radius = 15, .cutoff = 250};
  compare_steps("The same with cusps", milky_way, 2.5, card);
  return card.all_met();
}

}  // namespace sombrero::benchmarks
