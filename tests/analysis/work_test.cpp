#include "analysis/self_checks.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// Stars on eccentric orbits about the origin.
Particles stars_of_mass(double mass) {
  Particles stars;
  for (const double radius : {0.6, 1.0, 1.5}) stars.add(mass, {radius, 0.1, 0.1}, {0, 0.7, 0});
  return stars;
}

Scene scene_with_bar(Device device) {
  Scene scene = scene_with(Method::direct, device, 0.05);
  scene.dt = 0.01;
  scene.potentials = {
      {.kind = PotentialKind::bar, .mass = 2, .radius = 0.4, .length = 2, .pattern_speed = 0.7}};
  return scene;
}

SelfChecks checks_after(Simulation& simulation, double time) {
  SelfChecks checks;
  checks.take_baseline(simulation, Progress::unwatched());
  simulation.run_until(time);
  checks.check_energy(simulation, measure_energies(simulation));
  return checks;
}

using CountedWork = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(CountedWork);

TEST_P(CountedWork, OfBarsAndDragKeepsTheEnergy) {
  for (const double mass : {0.0, 1e-3}) {
    for (const double drag : {0.0, 0.2}) {
      Scene scene = scene_with_bar(GetParam());
      scene.drag = drag;
      Simulation simulation = simulate(scene, stars_of_mass(mass));
      EXPECT_LT(std::abs(checks_after(simulation, 1).drift()), 2e-4) << mass << " " << drag;
      EXPECT_GT(std::abs(mass > 0 ? simulation.work() / (3 * mass) : simulation.massless_work()), 0.003);
    }
  }
}

TEST_P(CountedWork, FollowsEachParticlesOwnSteps) {
  for (const Integrator integrator : {Integrator::leapfrog, Integrator::hermite}) {
    if (integrator == Integrator::hermite && GetParam() == Device::gpu) continue;
    for (const double mass : {0.0, 1e-3}) {
      Scene scene = scene_with_bar(GetParam());
      scene.integrator = integrator;
      scene.stepping = Stepping::individual;
      scene.dt = 5;  // about an orbit
      Simulation simulation = simulate(scene, stars_of_mass(mass));
      EXPECT_LT(std::abs(checks_after(simulation, 10).drift()), 2e-3) << name_of(integrator) << " " << mass;
    }
  }
}

TEST(CountedWorkOnCpu, DoesNotHideAnError) {
  for (const auto& [first, rest, subject] :
       {std::tuple(1e-3, 1e-3, "energy has"), {0, 0, "massless"}, {1e-9, 0, "energy has"}}) {
    Scene scene = scene_with_bar(Device::cpu);
    scene.integrator = Integrator::euler;
    scene.dt = 0.1;
    scene.drag = 0.01;
    Particles stars = stars_of_mass(rest);
    stars.mass[0] = first;
    Simulation simulation = simulate(scene, stars);
    const SelfChecks checks = checks_after(simulation, 5);
    EXPECT_THAT(checks.energy_warning(), testing::Optional(testing::HasSubstr(subject)));
  }
}

TEST(CountedWorkOnCpu, TracersMayGainEnergyFromMovingMasses) {
  Scene scene = scene_with(Method::direct, Device::cpu, 0.1);
  scene.dt = 0.005;
  Particles particles = on_x_axis({-1, 1, 1.5}, {1, 1, 0});
  particles.velocity = {{0, -0.5, 0}, {0, 0.5, 0}, {0, -0.9, 0}};
  Simulation simulation = simulate(scene, particles);
  EXPECT_EQ(checks_after(simulation, 5).energy_warning(), std::nullopt);
}

/// A harmonic well that starts to deepen at time 1.
struct DeepeningWell final : ExternalField {
  static double stiffness(double time) { return 1 + square(std::max(time - 1, 0.0)); }
  [[nodiscard]] std::vector<Vec3> accelerations(std::span<const Vec3> positions, double time) const override {
    std::vector<Vec3> values;
    for (const Vec3& x : positions) values.push_back(-stiffness(time) * x);
    return values;
  }
  [[nodiscard]] std::vector<double> potentials(std::span<const Vec3> positions, double time) const override {
    std::vector<double> values;
    for (const Vec3& x : positions) values.push_back(stiffness(time) * glm::dot(x, x) / 2);
    return values;
  }
  [[nodiscard]] std::string name() const override { return "well"; }
};

TEST(CountedWorkOnCpu, OfAProgramsFieldThatChanges) {
  Scene scene = scene_with(Method::direct, Device::cpu, 0.05);
  scene.dt = 0.01;
  scene.external = std::make_shared<DeepeningWell>();
  Simulation simulation = simulate(scene, stars_of_mass(1e-3));
  EXPECT_LT(std::abs(checks_after(simulation, 3).drift()), 1e-3);
  EXPECT_GT(simulation.work(), 1e-3);
}

TEST(CountedWorkOnCpu, GoesOnInAResumedRun) {
  const Scratch scratch;
  Particles stars = stars_of_mass(1e-3);
  stars.mass[0] = 0;
  Simulation whole = simulate(scene_with_bar(Device::cpu), stars);
  whole.run_until(0.5);
  save_run(scratch.path("run.hdf5"), whole, {});
  Source source = open_source(scratch.path("run.hdf5"));
  Snapshot start = start_of(source);
  Simulation resumed(source.scene, std::move(start));
  for (Simulation* run : {&whole, &resumed}) run->run_until(1);
  EXPECT_EQ(resumed.work(), whole.work());
  EXPECT_EQ(resumed.massless_work(), whole.massless_work());
}

}  // namespace
}  // namespace sombrero::test
