#include <omp.h>

#include "engine/simulation_access.h"
#include "gravity/force_setup.h"
#include "gravity/force_sum.h"
#include "sombrero/core/random.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "stepping/block_schedule.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

TEST(BlockSchedule, EveryParticlesStepsFillTheWholeAndStayAligned) {
  constexpr std::size_t kCount = 50;
  Random random(3);
  BlockSchedule schedule(kCount, -2, 10);
  std::vector<double> reached(kCount);
  while (!schedule.has_ended()) {
    for (const std::uint32_t row : schedule.active()) {
      ASSERT_EQ(reached[row], -2 * schedule.now());
      const double wanted = std::exp2(random.uniform(-8, 2));
      schedule.choose(row, wanted);
      EXPECT_LE(-schedule.step_of(row), wanted);
      EXPECT_EQ(std::fmod(reached[row], schedule.step_of(row)), 0);
      reached[row] += schedule.step_of(row);
    }
    schedule.advance();
  }
  EXPECT_THAT(reached, testing::Each(-2));
}

TEST(BlockSchedule, KeepsItsLevelsWhenParticlesAreWoken) {
  constexpr std::uint32_t kCount = 200;
  constexpr int kDeepest = 7;
  Random random(4);
  BlockSchedule schedule(kCount, 1, kDeepest);
  while (!schedule.has_ended()) {
    for (const std::uint32_t row : schedule.active()) schedule.choose(row, std::exp2(random.uniform(-6, 8)));
    for (int k = 0; k < 5; ++k)
      schedule.wake(static_cast<std::uint32_t>(random.uniform(0, kCount)), std::exp2(random.uniform(-7, 0)));
    schedule.advance();
    std::vector<std::uint32_t> rows;
    for (int level = kDeepest; level >= 0; --level) {
      for (const std::uint32_t row : schedule.at_level(level)) {
        ASSERT_EQ(schedule.level_of(row), level);
        ASSERT_EQ(schedule.is_active(row), rows.size() < schedule.active().size());
        rows.push_back(row);
      }
    }
    std::ranges::sort(rows);
    ASSERT_EQ(rows.size(), kCount);
    ASSERT_EQ(std::ranges::adjacent_find(rows), rows.end());
  }
}

/// A cloud with a tight, heavy binary in it, which needs steps 64 times as short.
Particles cloud_with_binary() {
  Particles particles = plummer_ball(1500, 6);
  for (const double side : {1, -1}) particles.add(0.05, {0.005 * side, 0, 0}, {0, 1.5 * side, 0});
  return particles;
}

Scene individual_scene(Method method, Device device) {
  Scene scene = scene_with(method, device, 0.002);
  scene.stepping = Stepping::individual;
  scene.step_accuracy = 0.01;
  scene.dt = 0.02;
  return scene;
}

using MethodAndDevice = std::pair<Method, Device>;
class IndividualSteps : public testing::TestWithParam<MethodAndDevice> {
 protected:
  const Method method = GetParam().first;
  const Device device = GetParam().second;
};
INSTANTIATE_TEST_SUITE_P(By, IndividualSteps,
                         testing::Values(MethodAndDevice(Method::direct, Device::cpu),
                                         MethodAndDevice(Method::tree, Device::cpu),
                                         MethodAndDevice(Method::blur, Device::cpu),
                                         MethodAndDevice(Method::direct, Device::gpu),
                                         MethodAndDevice(Method::blur, Device::gpu)),
                         [](const auto& test) {
                           return fmt::format("{}_{}", name_of(test.param.first), name_of(test.param.second));
                         });

TEST_P(IndividualSteps, FollowTheFloat64OrbitsWithFewForces) {
  const Particles start = cloud_with_binary();
  Scene scene = individual_scene(method, device);
  Simulation simulation = simulate(scene, start);
  scene.integrator = Integrator::hermite;
  scene.device = Device::cpu;
  Simulation exact = simulate(scene, start);
  simulation.run_until(0.04);
  exact.run_until(0.04);
  const Particles found = simulation.snapshot().particles;
  const Particles expected = exact.snapshot().particles;
  std::vector<double> errors;
  for (std::size_t i = 0; i < found.size(); ++i)
    errors.push_back(glm::distance(found.velocity[i], expected.velocity[i]) /
                     glm::length(expected.velocity[i]));
  EXPECT_LT(errors.back(), 0.05);
  std::ranges::sort(errors);
  EXPECT_LT(errors[errors.size() / 2], 0.01);
  EXPECT_GE(simulation.step_counts().halvings, 6);
  EXPECT_LT(simulation.step_counts().particle_steps, 2 * 8 * std::ssize(start));
}

TEST_P(IndividualSteps, DoNotDependOnTheThreadsOrOnACancelledStep) {
  const Scene scene = individual_scene(method, device);
  Simulation plain = simulate(scene, cloud_with_binary());
  plain.step();
  const int threads = omp_get_max_threads();
  omp_set_num_threads(3);
  Simulation other = simulate(scene, cloud_with_binary());
  other.forces();
  Progress cancelled;
  cancelled.cancel();
  EXPECT_THROW(other.step(cancelled), Cancelled);
  other.step();
  omp_set_num_threads(threads);
  const Particles expected = plain.snapshot().particles, found = other.snapshot().particles;
  // The GPU's blur sorts in an order that varies, so its runs agree only to rounding.
  EXPECT_TRUE((method == Method::blur && device == Device::gpu) || are_identical(expected, found));
  for (std::size_t i = 0; i < found.size(); ++i)
    ASSERT_LT(glm::distance(expected.position[i], found.position[i]), 1e-6) << i;
}

class ActiveForcesOnCpu : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(By, ActiveForcesOnCpu, testing::Values(Method::direct, Method::tree, Method::blur),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST_P(ActiveForcesOnCpu, AreThoseOfAWholeEvaluation) {
  for (const double period : {0.0, 1.0}) {
    const Particles particles = period > 0 ? wrapped_clump(4000, 3) : plummer_ball(4000, 6);
    Scene scene = individual_scene(GetParam(), Device::cpu);
    scene.periodic = period;
    const Frame frame(scene, particles);
    BigVector<Record> bodies;
    for (std::size_t i = 0; i < particles.size(); ++i)
      bodies.push_back(frame.position_record(particles.position[i], particles.mass[i]));
    ForceSum forces(GetParam(), Device::cpu, make_force_setup(scene, frame, particles, bodies));
    const Array sources = forces.arrays().upload(std::move(bodies));
    const Array all = forces.evaluate({sources}, Progress::unwatched());
    for (const std::uint32_t every : {2, 9, 500}) {
      std::vector<std::uint32_t> active;
      for (std::uint32_t row = 1; row < particles.size(); row += every) active.push_back(row);
      const Array some = forces.evaluate({.sources = sources, .active = active}, Progress::unwatched());
      double squares = 0;
      for (const std::uint32_t row : active) {
        const Vec3 expected(all->host_records()[row]);
        squares += square(glm::distance(Vec3(some->host_records()[row]), expected) / glm::length(expected));
      }
      EXPECT_LT(std::sqrt(squares / static_cast<double>(active.size())),
                GetParam() == Method::direct ? 1e-4 : 0.015)
          << period << " " << every;
    }
  }
}

using ShortSteps = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(ShortSteps);

TEST_P(ShortSteps, ASlowDriftIsNotRoundedAway) {
  Scene scene = individual_scene(Method::direct, GetParam());
  scene.gravitational_constant = 0;
  Particles particles = on_x_axis({-1, 1}, {1, 1});
  particles.velocity[1].x = 1e-7;
  Simulation simulation = simulate(scene, particles);
  simulation.run_until(2);
  EXPECT_NEAR(simulation.snapshot().particles.position[1].x - 1, 2e-7, 1e-13);
}

TEST_P(ShortSteps, AreSharedUnderOtherIntegratorsAndSaySo) {
  Particles pair = on_x_axis({-0.5, 0.5}, {0.5, 0.5});
  pair.velocity = {{0, -0.1, 0}, {0, 0.1, 0}};
  Scene scene = individual_scene(Method::direct, GetParam());
  scene.integrator = Integrator::rk4;
  scene.dt = 0.25;
  Simulation simulation = simulate(scene, pair);
  const double energy = diagnose(simulation).energy();
  simulation.run_until(2);
  EXPECT_EQ(simulation.step_counts().stepping, "shared");
  EXPECT_NEAR(diagnose(simulation).energy() / energy, 1, 0.005);
}

TEST_P(ShortSteps, ComeByDefaultOnlyWithoutADt) {
  Scene scene = scene_with(Method::direct, GetParam(), 0.1);
  scene.dt = 0.01;
  EXPECT_EQ(simulate(scene, plummer_ball(30)).step_counts().stepping, "fixed");
  scene.dt.reset();
  EXPECT_EQ(simulate(scene, plummer_ball(30)).step_counts().stepping, "individual");
  scene.stepping = Stepping::fixed;
  EXPECT_EQ(simulate(scene, plummer_ball(30)).step_counts().stepping, "fixed");
}

TEST(ShortStepsOnCpu, SmallClustersKeepTheirEnergyWithNothingSet) {
  for (const std::int64_t count : {30, 100}) {
    Scene scene = preset("core-collapse", count);
    scene.integrator = Integrator::leapfrog;
    scene.stepping = Stepping::automatic;
    scene.dt = scene.softening = std::nullopt;
    Simulation cluster = start_simulation(scene);
    const double energy = diagnose(cluster).energy();
    cluster.run_until(10);
    EXPECT_NEAR(diagnose(cluster).energy() / energy, 1, 1e-3) << count;
  }
}

using Backwards = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(Backwards);

TEST_P(Backwards, RetracesARun) {
  for (const Integrator scheme : {Integrator::leapfrog, Integrator::hermite}) {
    if (scheme == Integrator::hermite && GetParam() == Device::gpu) continue;
    for (const Stepping stepping : {Stepping::fixed, Stepping::individual}) {
      Scene scene = scene_with(Method::direct, GetParam(), 0.1);
      scene.dt = 0.01;
      scene.integrator = scheme;
      scene.stepping = stepping;
      scene.potentials = {{.kind = PotentialKind::bar, .mass = 1, .pattern_speed = 2}};
      const Particles start = plummer_ball(40, 4);
      Simulation simulation = simulate(scene, start);
      simulation.run_until(1);
      EXPECT_GT(glm::distance(simulation.snapshot().particles.position[3], start.position[3]), 0.02);
      EXPECT_THAT([&] { simulation.run_until(0); }, throws_input_error("set backwards = true"));
      scene.backwards = true;
      simulation.reconfigure(scene);
      simulation.run_until(0);
      EXPECT_LT(glm::distance(simulation.snapshot().particles.position[3], start.position[3]), 1e-5);
    }
  }
}

}  // namespace
}  // namespace sombrero::test
