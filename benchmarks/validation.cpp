#include <map>

#include "benchmarks.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/structure.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"

namespace sombrero::benchmarks {
namespace {

/// A binary of unit total mass and semi-major axis, with eccentricity 0.5, at apocentre. The period is 2 pi.
Simulation kepler_pair(Integrator scheme, double dt) {
  Snapshot start;
  for (const double side : {0.5, -0.5})
    start.particles.add(0.5, {1.5 * side, 0, 0}, {0, side / std::sqrt(3), 0});
  return {{.units = UnitSystem::n_body,
           .method = Method::direct,
           .device = Device::cpu,
           .integrator = scheme,
           .dt = dt,
           .softening = 0},
          start};
}

/// The position error relative to Kepler's equation, at an eccentric anomaly of 1.5 past apocentre.
double position_error(Integrator scheme, int steps) {
  const double anomaly = 1.5;
  Simulation pair = kepler_pair(scheme, (anomaly + 0.5 * std::sin(anomaly)) / steps);
  for (int step = 0; step < steps; ++step) pair.step();
  const Vec3 exact(std::cos(anomaly) + 0.5, std::sqrt(0.75) * std::sin(anomaly), 0);
  return glm::distance(2.0 * pair.snapshot().particles.position[0], exact);
}

bool validate_integrators() {
  constexpr int kStepsPerOrbit = 200;
  bool met = true;
  fmt::print(
      "\n| Integrator | Order | Measured | Worst energy error in 1 orbit | In 10 | In 1,000 "
      "|\n|---|---|---|---|---|---|\n");
  for (const auto& [scheme, order, steps] : {std::tuple(Integrator::euler, 1, 128),
                                             {Integrator::semi_implicit_euler, 1, 128},
                                             {Integrator::rk2, 2, 48},
                                             {Integrator::leapfrog, 2, 48},
                                             {Integrator::rk4, 4, 8}}) {
    const double measured = std::log2(position_error(scheme, steps) / position_error(scheme, 2 * steps));
    met = met && std::abs(measured - order) < 0.5;
    fmt::print("| `{}` | {} | {:.2f} |", name_of(scheme), order, measured);
    Simulation pair = kepler_pair(scheme, 2 * kPi / kStepsPerOrbit);
    const double energy = diagnose(pair).energy();
    double worst = 0;
    for (const std::int64_t orbits : {1, 10, 1000}) {
      while (pair.steps() < orbits * kStepsPerOrbit) {
        pair.step();
        worst = std::max(worst, std::abs(diagnose(pair).energy() / energy - 1));
      }
      fmt::print(" {:.1e} |", worst);
    }
    fmt::print("\n");
  }
  return met;
}

std::map<std::string, double> shape_of(Simulation& simulation) {
  const Snapshot now = simulation.snapshot();
  const GalaxyStructure galaxy(simulation.scene(), now);
  return {{"disc half-mass radius", galaxy.half_mass_radius(Component::disc)},
          {"bulge half-mass radius", galaxy.half_mass_radius(Component::bulge)},
          {"dust half-mass radius", galaxy.half_mass_radius(Component::dust)},
          {"disc thickness", galaxy.disc_thickness()},
          {"energy", diagnose(simulation).energy()}};
}

void validate_galaxy(const std::string& name, Scorecard& card) {
  Scene scene = io::find_preset(name).value();
  scene.particles = 200'000;
  scene.method = Method::blur;
  Simulation simulation(scene, generate(scene));
  const std::map<std::string, double> start = shape_of(simulation);
  std::map<std::string, double> worst;
  for (int checked = 50; checked <= 1000; checked += 50) {
    while (simulation.time() < checked - 1e-6) simulation.step();
    for (const auto& [what, value] : shape_of(simulation))
      worst[what] = std::max(worst[what], 100 * std::abs(value / start.at(what) - 1));
  }
  for (const auto& [what, change] : worst) {
    card.at_most(fmt::format("`{}`: {}, worst change, %", name, what), change,
                 what == "energy" ? 0.5 : (what == "disc thickness" ? 25 : 5));
  }
}

}  // namespace

bool validation() {
  const bool orders_met = validate_integrators();
  Scorecard card;
  for (const char* name : {"sombrero-3d", "milky-way"}) validate_galaxy(name, card);
  return orders_met && card.all_met();
}

}  // namespace sombrero::benchmarks
