#include "analysis/self_checks.h"

#include "sombrero/core/random.h"
#include "sombrero/engine/comparison.h"
#include "sombrero/engine/diagnostics_log.h"
#include "sombrero/engine/loading.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using testing::HasSubstr;
using testing::Optional;

/// In the unit box, each moved at random by up to `jitter` of the spacing.
Particles jittered_lattice(int side, double jitter) {
  Particles particles;
  const int count = side * side * side;
  particles.resize(count);
  Random random(3);
  for (int i = 0; i < count; ++i) {
    const glm::ivec3 cell(i % side, i / side % side, i / side / side);
    for (int axis = 0; axis < 3; ++axis)
      particles.position[i][axis] = (cell[axis] + 0.5 + jitter * (random.uniform() - 0.5)) / side;
    particles.mass[i] = 1.0 / count;
  }
  return particles;
}

Scene box_with(Method method, Device device) {
  Scene scene = scene_with(method, device, 0.001);
  scene.periodic = 1;
  scene.dt = 0.01;
  return scene;
}

using ForceCheckOn = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(ForceCheckOn);

TEST_P(ForceCheckOn, GivesTheErrorThatTheFloat64SumDoes) {
  for (const bool periodic : {false, true}) {
    Scene scene = periodic ? box_with(Method::blur, GetParam()) : scene_with(Method::blur, GetParam(), 0.001);
    scene.close_pairs = false;
    scene.refinement = 0;
    scene.grid = 16;
    const Particles particles = periodic ? jittered_lattice(10, 3) : plummer_ball(1000);
    const double expected =
        compare_methods(scene, particles, std::array{Contender{Method::blur, GetParam()}})[0].error_p99;
    ASSERT_GT(expected, 0.05);
    Simulation simulation = simulate(scene, particles);
    EXPECT_NEAR(ForceCheck().error(simulation, Progress::unwatched()).value_or(0) / expected, 1, 0.1);
    EXPECT_THAT(ForceCheck().warning(simulation, Progress::unwatched()),
                Optional(testing::AllOf(HasSubstr("% off the exact sum"), HasSubstr("turn close_pairs on"))));
  }
}

TEST_P(ForceCheckOn, CountsRigidHalosAndAUniformFieldAsExact) {
  Scene scene = preset("antennae", 600);
  scene.method = Method::direct;
  scene.device = GetParam();
  scene.field = {30, -20, 10};
  Simulation simulation = start_simulation(scene);
  for (int step = 0; step < 10; ++step) simulation.step();
  EXPECT_THAT(ForceCheck().error(simulation, Progress::unwatched()), Optional(testing::Lt(1e-3)));
}

TEST(ForceCheck, SparesALatticeEvenOnceItsErrorsHaveMovedIt) {
  for (const Method method : {Method::direct, Method::tree, Method::blur}) {
    Simulation simulation = simulate(box_with(method, Device::cpu), jittered_lattice(10, 0));
    ForceCheck check;
    EXPECT_EQ(check.warning(simulation, Progress::unwatched()), std::nullopt);
    for (int step = 0; step < 4; ++step) simulation.step(Progress::unwatched(), 0.15);
    EXPECT_EQ(check.warning(simulation, Progress::unwatched()), std::nullopt);
  }
}

TEST(ForceCheck, WarnsWhereFaintRipplesDrownInErrors) {
  Simulation simulation = simulate(box_with(Method::tree, Device::cpu), jittered_lattice(10, 0.02));
  EXPECT_THAT(ForceCheck().warning(simulation, Progress::unwatched()), Optional(HasSubstr("lower theta")));
}

// Its blur comes nearest to the limit of all the presets.
TEST(ForceCheck, SparesThePeriodicUniverseWhateverItsSeed) {
  Scene scene = preset("periodic-universe", 10'000);
  scene.device = Device::cpu;
  for (scene.seed = 1; scene.seed <= 6; ++scene.seed) {
    Simulation simulation = start_simulation(scene);
    EXPECT_EQ(ForceCheck().warning(simulation, Progress::unwatched()), std::nullopt) << scene.seed;
  }
}

TEST(ForceCheck, ExemptsOtherPhysics) {
  for (const Method method : {Method::blur_classic, Method::central}) {
    const Scene scene = scene_with(method, Device::cpu, 0.01);
    Simulation simulation = simulate(scene, plummer_ball(100));
    EXPECT_EQ(ForceCheck().error(simulation, Progress::unwatched()), std::nullopt);
    EXPECT_FALSE(conserves_energy(scene));
  }
}

/// Two unit masses, 2 apart, that pass each other at twice this speed. At 0.5 their orbit is a circle.
Particles passing_pair(double speed, const Vec3& bulk = Vec3(0)) {
  Particles pair = on_x_axis({-1, 1}, {1, 1});
  pair.velocity = {bulk - Vec3(0, speed, 0), bulk + Vec3(0, speed, 0)};
  return pair;
}

SelfChecks checked_run(Simulation& simulation, int steps) {
  SelfChecks checks;
  checks.take_baseline(simulation, Progress::unwatched());
  for (int step = 0; step < steps; ++step) {
    checks.check_forces(simulation, Progress::unwatched());
    simulation.step();
    checks.notice_step();
    checks.check_energy(simulation, false, Progress::unwatched());
  }
  return checks;
}

Scene stepped_by(Integrator integrator) {
  Scene scene = scene_with(Method::direct, Device::cpu, 0);
  scene.integrator = integrator;
  scene.dt = 0.05;
  return scene;
}

TEST(EnergyCheck, GivesTheDriftWhateverTheSystemsOwnMotion) {
  Simulation resting = simulate(stepped_by(Integrator::euler), passing_pair(0.5));
  const SelfChecks checks = checked_run(resting, 50);
  EXPECT_NEAR(checks.drift(), (diagnose(resting).energy() + 0.25) / 0.25, 1e-5);
  EXPECT_THAT(checks.energy_warning(),
              Optional(testing::AllOf(HasSubstr("drifted by +6."), HasSubstr("leapfrog"))));

  Simulation moving = simulate(stepped_by(Integrator::euler), passing_pair(0.5, {0, 0, 10}));
  EXPECT_NEAR(checked_run(moving, 50).drift() / checks.drift(), 1, 0.01);
}

TEST(EnergyCheck, ATotalNearZeroOrWithoutANaturalZeroIsNoYardstick) {
  Simulation parabolic = simulate(stepped_by(Integrator::leapfrog), passing_pair(std::sqrt(0.5)));
  EXPECT_LT(std::abs(checked_run(parabolic, 50).drift()), 1e-3);
  Simulation wrong = simulate(stepped_by(Integrator::euler), passing_pair(std::sqrt(0.5)));
  EXPECT_THAT(checked_run(wrong, 100).energy_warning(), Optional(HasSubstr("the reference energy")));

  Scene logarithmic = stepped_by(Integrator::leapfrog);
  logarithmic.power = 1;
  Simulation cold = simulate(logarithmic, on_x_axis({-0.5, 0.5}, {1, 1}));  // where the energy is 0
  EXPECT_LT(std::abs(checked_run(cold, 8).drift()), 0.01);
}

TEST(EnergyCheck, LeavesAloneWhatIsNotConserved) {
  Scene falling_for_ever = box_with(Method::direct, Device::cpu);
  falling_for_ever.field = {100, 0, 0};
  Simulation simulation = simulate(falling_for_ever, on_x_axis({0.2, 0.6}, {1, 1}));
  EXPECT_FALSE(checked_run(simulation, 30).baseline());
}

TEST(SelfChecks, LeaveARunAsItWouldHaveBeen) {
  for (const Integrator integrator : {Integrator::leapfrog, Integrator::rk4}) {
    Scene scene = scene_with(Method::blur, Device::cpu, 0.05);
    scene.integrator = integrator;
    Simulation watched = simulate(scene, plummer_ball(500));
    Simulation alone = simulate(scene, plummer_ball(500));
    checked_run(watched, 3);
    for (int step = 0; step < 3; ++step) alone.step();
    EXPECT_EQ(watched.snapshot().particles.velocity, alone.snapshot().particles.velocity);
  }
}

TEST(DiagnosticsLog, AResumedRunKeepsAFileWithOtherColumns) {
  const Scratch scratch;
  Simulation simulation = simulate(stepped_by(Integrator::leapfrog), passing_pair(0.5));
  simulation.step();
  const DiagnosticsLog log(scratch.write("log.csv", "my,notes\n1,2\n"), simulation);
  EXPECT_EQ(io::read_file(scratch.path("earlier-runs/1/log.csv")), "my,notes\n1,2\n");
  EXPECT_THAT(io::read_file(scratch.path("log.csv")), testing::EndsWith(log.last_row() + "\n"));
}

}  // namespace
}  // namespace sombrero::test
