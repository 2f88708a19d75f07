// Long runs, compared with published results.

#include "benchmarks.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/structure.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::benchmarks {
namespace {

double change_of(double value, double start) { return std::abs(value / start - 1); }

/// The sinking time of a satellite that starts on a circular orbit of radius 1, in an isothermal sphere with
/// a circular speed of 1.
double time_to_sink(double mass, double logarithm, double to) {
  Simulation simulation = start_simulation(io::parse_scene(
      fmt::format("units = 'n-body'\nmethod = 'direct'\ndevice = 'cpu'\nsoftening = 0.001\ndt = "
                  "0.01\nfriction = true\n"
                  "coulomb_logarithm = {}\npotential = {{kind = 'logarithmic', speed = 1, radius = 1e-4}}\n"
                  "[[galaxy]]\nblack_hole.mass = {}\nposition = [1, 0, 0]\nvelocity = [0, 1, 0]",
                  logarithm, mass),
      "friction"));
  // Angular momentum measures the radius without the small epicycle.
  while (diagnose(simulation).angular_momentum.z > mass * to) simulation.step();
  return simulation.time();
}

/// The Coulomb logarithm that would give the same loss of angular momentum in a live isothermal halo.
double live_logarithm(double mass, double softening) {
  constexpr double kEnd = 30;
  Simulation simulation = start_simulation(io::parse_scene(
      fmt::format(
          "units = 'n-body'\nmethod = 'tree'\nparticles = 50000\nsoftening = {}\ndt = 0.025\n[[galaxy]]\n"
          "halo = {{profile = 'logarithmic', speed = 1, radius = 0.1, cutoff = 5}}\n"
          "[[body]]\nmass = {}\nposition = [1, 0, 0]\nvelocity = [0, 1, 0]",
          softening, mass),
      "wake"));
  simulation.run_until(kEnd);
  const Snapshot now = simulation.snapshot();
  const GalaxyStructure halo(simulation.scene(), now);
  const double radius = glm::length(glm::cross(now.particles.position.back() - halo.centre(),
                                               now.particles.velocity.back() - halo.velocity()));
  return (1 - square(radius)) / (2 * 0.428 * mass * kEnd);
}

}  // namespace

// A halo particle must not cross a softening length in one step, or the unresolved encounters heat the
// galaxy.
bool live_halo() {
  Scene scene = open_source("sombrero-3d").scene;
  scene.particles = 400'000;
  scene.device = Device::cpu;
  scene.dt = 0.7;
  scene.softening = 0.55;
  scene.galaxies[0].halo.mode = HaloMode::live;
  scene.galaxies[0].halo.share = 1.6;
  scene.galaxies[0].halo.cutoff = 40;
  Simulation simulation = start_simulation(scene);
  constexpr std::array kParts = {Component::bulge, Component::disc, Component::halo};
  const auto measure = [&] {
    const Snapshot now = simulation.snapshot();
    const GalaxyStructure galaxy(scene, now);
    return glm::dvec4(galaxy.half_mass_radius(kParts[0]), galaxy.half_mass_radius(kParts[1]),
                      galaxy.half_mass_radius(kParts[2]), diagnose(simulation, now).energy());
  };
  const glm::dvec4 start = measure();
  glm::dvec4 worst(0);
  for (int time = 200; time <= 5000; time += 200) {
    simulation.run_until(time);
    worst = glm::max(worst, 100.0 * glm::abs(measure() / start - 1.0));
  }
  Scorecard card;
  for (int k = 0; k < 3; ++k)
    card.at_most(fmt::format("{}'s half-mass radius, worst change, %", name_of(kParts[k])), worst[k], 2);
  card.at_most("Energy, worst change, %", worst.w, 0.1);
  return card.all_met();
}

// Binney and Tremaine (2008): r^2 falls by 2 * 0.428 ln(Lambda) G M t / v.
bool friction() {
  Scorecard card;
  for (const double mass : {0.001, 0.003}) {
    const double expected = (1 - square(0.5)) / (2 * 0.428 * 3 * mass);
    card.at_most(fmt::format("Mass {}: time to sink halfway, off by %", mass),
                 100 * change_of(time_to_sink(mass, 3, 0.5), expected), 2);
  }
  constexpr double kSoftening = 0.05;
  Scorecard::note("ln(Lambda) in a live halo", live_logarithm(0.01, kSoftening));
  Scorecard::note("ln(radius / (1.6 softenings)), at the mean radius", std::log(0.8 / (1.6 * kSoftening)));
  return card.all_met();
}

bool few_bodies() {
  Scorecard card;
  Simulation three = start_simulation(open_source("pythagorean"));
  const double first_energy = diagnose(three).energy();
  card.at_most("Pythagorean problem to t = 100, seconds", fastest(1, [&] { three.run_until(100); }), 1);
  const Vec3 lightest = three.snapshot().particles.position[0];
  card.at_most("Degrees from the escape at 71.3",
               std::abs(std::atan2(lightest.y, lightest.x) * 180 / kPi - 71.3), 0.5);
  Scorecard::note("Change of energy", change_of(diagnose(three).energy(), first_energy));
  for (const std::int64_t count : {30, 100, 300, 1000}) {
    Scene scene = open_source("core-collapse").scene;
    scene.particles = count;
    scene.integrator = Integrator::leapfrog;
    scene.dt = scene.softening = std::nullopt;
    Simulation cluster = start_simulation(scene);
    const double energy = diagnose(cluster).energy();
    cluster.run_until(28);
    card.at_most(fmt::format("{} stars by leapfrog, fitted, 10 crossings: change of energy", count),
                 change_of(diagnose(cluster).energy(), energy), 1e-3);
  }
  return card.all_met();
}

}  // namespace sombrero::benchmarks
