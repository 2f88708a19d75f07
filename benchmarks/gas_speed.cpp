// The time and memory that gas takes.

#include "benchmarks.h"
#include "support/gas_problems.h"

namespace sombrero::benchmarks {
namespace {

/// A Plummer sphere of gas in hydrostatic equilibrium: P / rho = 1 / (6 sqrt(1 + r^2)).
Sample gas_sphere(std::size_t count) {
  Sample sample = plummer_sample(count);
  sample.scene.gas.model = GasModel::adiabatic;
  sample.scene.stepping = Stepping::fixed;
  sample.scene.dt = 1e-3;
  std::ranges::fill(sample.particles.component, Component::gas);
  std::ranges::transform(sample.particles.position, make_optional_column(sample.particles, "u").begin(),
                         [](const Vec3& x) { return 0.25 / std::sqrt(1 + glm::dot(x, x)); });
  return sample;
}

}  // namespace

bool gas_speed() {
  Scorecard card;
  for (const std::size_t count : {kMillion, kMillion / 10}) {
    const MemoryWatch memory;
    Simulation gas = simulation_of(gas_sphere(count), Method::tree);
    for (int round = 0; round < 4; ++round) gas.step();
    const double peak = memory.peak_added();  // before the extra evaluations for comparison
    double step = HUGE_VAL, tree = HUGE_VAL;
    for (int round = 0; round < 8; ++round) {
      tree = std::min(tree, gas.time_forces());
      step = std::min(step, fastest(1, [&] { gas.step(); }));
    }
    Scorecard::note(fmt::format("{} particles: a step of all, ms", count), 1000 * step);
    card.at_most("In evaluations of `tree`", step / tree, 3);
    if (count == kMillion) card.at_most("Bytes a particle", peak / kMillion, 300);
  }
  Simulation evrard = problems::collapse(30).start();
  Scorecard::note("Evrard's collapse, 14,328 particles, to t = 3, seconds",
                  fastest(1, [&] { evrard.run_until(3); }));
  return card.all_met();
}

}  // namespace sombrero::benchmarks
