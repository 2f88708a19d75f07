#include "sombrero/engine/diagnostics.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// The bodies move on the unit circle, at one radian per unit of time.
Particles circular_binary() {
  Particles particles = on_x_axis({1, -1}, {4, 4});
  particles.velocity = {{0, 1, 0}, {0, -1, 0}};
  return particles;
}

class Stepping : public OnEachDevice {
 protected:
  static Scene scene() { return scene_with(Method::direct, GetParam(), 0); }
  static Particles after(const Scene& scene, const Particles& start, int steps) {
    Simulation simulation = simulate(scene, start);
    for (int step = 0; step < steps; ++step) simulation.step();
    return simulation.snapshot().particles;
  }
};

TEST_P(Stepping, EachIntegratorHasItsOrder) {
  for (const auto& [scheme, order, steps] : {std::tuple(Integrator::euler, 1, 32),
                                             {Integrator::semi_implicit_euler, 1, 32},
                                             {Integrator::rk2, 2, 16},
                                             {Integrator::leapfrog, 2, 16},
                                             {Integrator::rk4, 4, 3}}) {
    Scene given = scene();
    given.integrator = scheme;
    const auto position_error = [&](int count) {
      given.dt = 1.0 / count;
      return glm::distance(after(given, circular_binary(), count).position[0],
                           Vec3(std::cos(1), std::sin(1), 0));
    };
    EXPECT_NEAR(std::log2(position_error(steps) / position_error(2 * steps)), order, 0.3) << name_of(scheme);
  }
}

TEST_P(Stepping, DragAndAFieldGiveTerminalSpeed) {
  for (const Integrator scheme : {Integrator::leapfrog, Integrator::rk4}) {
    Scene given = scene();
    given.integrator = scheme;
    given.drag = 2;
    given.field = {0, 0, -10};
    const Particles end = after(given, on_x_axis({0}, {1}), 100);
    EXPECT_NEAR(end.velocity[0].z, -5 * (1 - std::exp(-2)), 1e-4);
    EXPECT_NEAR(end.position[0].z, -5 * (1 - (1 - std::exp(-2)) / 2), 1e-3);
  }
}

TEST_P(Stepping, GalacticUnitsGiveTheEarthsYear) {
  constexpr double kAstronomicalUnit = 4.84813681e-9;  // kpc
  Particles particles = on_x_axis({0, kAstronomicalUnit}, {1, 0});
  particles.velocity[1].y = 29.7847;
  Scene given = scene();
  given.units = UnitSystem::galactic;
  given.dt = 0.5e-6 / 200;
  EXPECT_LT(glm::distance(after(given, particles, 200).position[1] / kAstronomicalUnit, Vec3(-1, 0, 0)),
            1e-3);
}

TEST_P(Stepping, TheFigureEightClosesOnItself) {
  Scene given = preset("figure-eight", 3);
  given.device = GetParam();
  given.dt = 6.32591398 / 600;
  const Particles start = generate(given).particles;
  EXPECT_LT(glm::distance(after(given, start, 600).position[0], start.position[0]), 2e-3);
}

TEST_P(Stepping, ParticlesStayInAPeriodicBox) {
  Particles particles = on_x_axis({1}, {0});
  particles.velocity[0] = {1050, -30, 0};
  Scene given = scene();
  given.periodic = 2;
  EXPECT_LT(glm::distance(after(given, particles, 1).position[0], Vec3(1.5, 1.7, 0)), 1e-5);
}

TEST_P(Stepping, RigidHalosOrbitEachOtherAndConserveEnergyAndMomentum) {
  Scene given = preset("antennae", 300);
  given.method = Method::direct;
  given.device = GetParam();
  given.softening = 1;
  for (Galaxy& galaxy : given.galaxies) galaxy.halo.mode = HaloMode::rigid;
  given.galaxies[1].halo.mass *= 2;
  given.friction = false;
  Simulation simulation(given, generate(given));
  const Diagnostics before = diagnose(simulation);
  for (int step = 0; step < 350; ++step) simulation.step();
  const Diagnostics end = diagnose(simulation);
  const std::vector<RigidHalo> halos = simulation.snapshot().halos;
  EXPECT_LT(glm::distance(halos[0].position, halos[1].position), 50);  // from 75
  EXPECT_NEAR(end.energy() / before.energy(), 1, 1e-3);
  EXPECT_LT(glm::distance(end.momentum, before.momentum),
            1e-4 * halos[0].mass * glm::length(halos[0].velocity));
}

TEST_P(Stepping, DivergenceKeepsTheLastGoodState) {
  Particles particles = on_x_axis({0, 1}, {1, 1});
  particles.velocity[1].x = 1e21;
  Simulation simulation = simulate(scene(), particles);
  const auto run = [&] {
    for (int step = 0; step < 9; ++step) simulation.step();
    simulation.finish();
  };
  EXPECT_THAT(run, testing::ThrowsMessage<Diverged>(testing::HasSubstr("step 2 ")));
  EXPECT_EQ(simulation.steps(), 1);
  EXPECT_NEAR(simulation.snapshot().particles.position[1].x / 1e19, 1, 1e-5);
}

TEST_P(Stepping, ACancelledStepChangesNothing) {
  Scene given = scene_with(Method::direct, GetParam(), 0.1);
  Simulation simulation = simulate(given, plummer_ball(5000));
  simulation.forces();  // so that the step gets as far as moving the particles
  const Particles before = simulation.snapshot().particles;
  Progress progress;
  progress.cancel();
  EXPECT_THROW(simulation.step(progress), Cancelled);
  EXPECT_TRUE(simulation.snapshot().particles.position == before.position &&
              simulation.snapshot().particles.velocity == before.velocity);
  EXPECT_EQ(simulation.time(), 0);
}

SOMBRERO_ON_EACH_DEVICE(Stepping);

TEST(SimulationWithGpu, SwitchingMethodDeviceAndIntegratorKeepsTheState) {
  Scene scene = preset("sombrero-2d", 600);
  scene.grid = 64;
  Simulation simulation(scene, generate(scene));
  int scheme = 0;
  for (const Method method : {Method::direct, Method::blur, Method::blur_classic, Method::central}) {
    for (const Device device : {Device::gpu, Device::cpu}) {
      simulation.step();
      const Snapshot before = simulation.snapshot();
      scene.method = method;
      scene.device = device;
      scene.integrator = static_cast<Integrator>(++scheme % static_cast<int>(Integrator::hermite));
      simulation.reconfigure(scene);
      const Snapshot now = simulation.snapshot();
      EXPECT_EQ(simulation.device(), device);
      EXPECT_EQ(now.time, before.time);
      EXPECT_LT(glm::distance(now.particles.position[7], before.particles.position[7]), 1e-5);
      EXPECT_LT(glm::distance(now.particles.velocity[7], before.particles.velocity[7]), 1e-4);
    }
  }
  EXPECT_EQ(simulation.steps(), 8);
}

TEST(Simulation, ARefusedChangeLeavesItRunning) {
  Scene scene = scene_with(Method::direct, Device::cpu, 0);
  Simulation simulation = simulate(scene, circular_binary());
  scene.method = Method::blur_classic;
  scene.grid = 4000;
  EXPECT_THAT([&] { simulation.reconfigure(scene); }, throws_input_error("at most 512"));
  simulation.step();
  EXPECT_EQ(simulation.scene().method, Method::direct);
  EXPECT_NEAR(simulation.snapshot().particles.position[0].y, 0.01, 1e-5);
}

TEST(Simulation, AGalaxyIsUnwrappedWhenTheBoxIsRemoved) {
  Scene scene = scene_with(Method::direct, Device::cpu, 0.1);
  const Particles start = plummer_ball(50, 4);
  Simulation simulation = simulate(scene, start);
  for (const double box : {10.0, 12.0, 0.0}) {
    scene.periodic = box;
    simulation.reconfigure(scene);
  }
  const Particles end = simulation.snapshot().particles;
  for (std::size_t i = 0; i < end.size(); ++i)
    EXPECT_LT(glm::distance(end.position[i], start.position[i]), 1e-5);
}

TEST(Simulation, WarnsOfAStepTooLongForTheSoftening) {
  Scene scene = scene_with(Method::direct, Device::cpu, 0.01);
  EXPECT_THAT(simulate(scene, circular_binary()).warnings(), testing::IsEmpty());
  scene.dt = 0.5;
  EXPECT_THAT(simulate(scene, circular_binary()).warnings(),
              testing::ElementsAre(testing::HasSubstr("too long")));
}

TEST(Simulation, AFittedStepAndSofteningKeepABinarysEnergy) {
  Simulation simulation =
      simulate({.units = UnitSystem::n_body, .method = Method::direct}, circular_binary());
  while (simulation.time() < 10) simulation.step();
  EXPECT_NEAR(diagnose(simulation).energy(), -4, 1e-3);
}

}  // namespace
}  // namespace sombrero::test
