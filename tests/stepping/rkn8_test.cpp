#include <omp.h>

#include "engine/run_loop.h"
#include "engine/simulation_access.h"
#include "physics/orbits/test_orbits.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "support/halo_stars.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

using problems::halo_stars;
using problems::milky_way_host;

/// An orbit about a unit point mass, with a period of 2 pi, that starts at its apocentre.
Simulation kepler_tracer(
    double eccentricity, const std::function<void(Scene&)>& change = [](Scene&) {}) {
  Scene scene = milky_way_host();
  scene.units = UnitSystem::n_body;
  scene.potentials = {{.kind = PotentialKind::point, .mass = 1}};
  change(scene);
  Particles tracer;
  tracer.add(0, {1 + eccentricity, 0, 0}, {0, std::sqrt((1 - eccentricity) / (1 + eccentricity)), 0});
  return simulate(scene, tracer);
}

Particles stars_after(const Scene& scene, const Particles& stars, double time) {
  Simulation simulation = simulate(scene, stars);
  simulation.run_until(time);
  return simulation.snapshot().particles;
}

double largest_miss(const Particles& some, const Particles& others) {
  double miss = 0;
  for (std::size_t i = 0; i < some.size(); ++i) {
    const double distance = glm::distance(some.position[i], others.position[i]);
    if (!(distance <= miss)) miss = distance;
  }
  return miss;
}

/// Every way in which a host may differ from a fixed sphere, except for recoil.
std::vector<AnalyticPotential> varied_hosts() {
  using enum PotentialKind;
  return {{.kind = point, .mass = 1e9, .position = {70, 0, 0}},
          {.kind = plummer, .mass = 1e10, .radius = 2, .position = {-30, 0, 5}, .velocity = {150, 20, 0}},
          {.kind = hernquist, .mass = 1e10, .axis_ratio = 0.8},
          {.kind = nfw, .mass = 4e11, .radius = 16, .axis_ratio_y = 0.9, .inclination = 30, .node = 40},
          {.kind = logarithmic, .speed = 80, .radius = 5},
          {.kind = miyamoto_nagai,
           .mass = 5e10,
           .radius = 3,
           .growth_time = 60,
           .growth_start = 20,
           .growth_from = 0.5},
          {.kind = power_law, .mass = 5e9, .radius = 1.9},
          {.kind = bar, .mass = 1e10, .pattern_speed = 40, .angle = 20}};
}

TEST(Rkn8, HasOrderEight) {
  const auto miss_with = [](int steps) {
    Simulation orbit = kepler_tracer(0.3, [&](Scene& scene) {
      scene.integrator = Integrator::rkn8;
      scene.stepping = Stepping::fixed;
      scene.dt = 2 * kPi / steps;
    });
    orbit.run_until(2 * kPi);
    EXPECT_EQ(orbit.step_counts().particle_steps, steps);
    return glm::distance(orbit.snapshot().particles.position[0], Vec3(1.3, 0, 0));
  };
  EXPECT_NEAR(std::log2(miss_with(24) / miss_with(48)), 8.25, 0.75);
}

// The position's estimated error goes as h^7, and is compared with the step's path. So the number of steps
// goes as the tolerance to the power -1/6.
TEST(Rkn8, EstimatesItsErrorToOrderSix) {
  const auto steps_with = [](double tolerance) {
    Simulation orbit = kepler_tracer(0.3, [&](Scene& scene) { scene.step_tolerance = tolerance; });
    orbit.run_until(20 * kPi);
    return static_cast<double>(orbit.step_counts().particle_steps);
  };
  EXPECT_NEAR(std::log(1e6) / std::log(steps_with(1e-13) / steps_with(1e-7)), 6, 0.4);
}

TEST(Rkn8, ByDefaultAnEccentricOrbitClosesAndReturnsBackwards) {
  Simulation orbit = kepler_tracer(0.99);
  EXPECT_EQ(orbit.scene().integrator, Integrator::rkn8);
  EXPECT_EQ(orbit.scene().softening, 0);
  orbit.run_until(20 * kPi);
  EXPECT_LT(glm::distance(orbit.snapshot().particles.position[0], Vec3(1.99, 0, 0)), 1e-7);
  Scene reversed = orbit.scene();
  reversed.backwards = true;
  orbit.reconfigure(reversed);
  orbit.run_until(0);
  EXPECT_LT(glm::distance(orbit.snapshot().particles.position[0], Vec3(1.99, 0, 0)), 1e-7);
}

TEST(Rkn8, NeitherThreadsNorLanesNorOtherOrbitsChangeAnOrbit) {
  Scene scene = milky_way_host();
  scene.potentials = varied_hosts();
  const Hosts hosts(scene, {});
  const Particles stars = halo_stars(150);
  std::vector<TestOrbit> start;
  for (std::size_t i = 0; i < stars.size(); ++i)
    start.push_back({stars.position[i], stars.velocity[i], 1e-3 * static_cast<double>(i)});
  std::vector<TestOrbit> together = start;
  const int threads = omp_get_max_threads();
  omp_set_num_threads(3);
  advance_orbits(hosts, nullptr, together, 0.1);
  omp_set_num_threads(threads);
  for (std::size_t i = 0; i < start.size(); ++i) {
    advance_orbits(hosts, nullptr, {&start[i], 1}, 0.1);
    ASSERT_EQ(start[i].position, together[i].position) << i;
    ASSERT_EQ(start[i].velocity, together[i].velocity) << i;
  }
}

TEST(Rkn8, NeitherDtNorOutputsChangeAnOrbitAndStepsAreJoined) {
  Scene scene = milky_way_host();
  const Particles stars = halo_stars(40);
  Simulation joined = simulate(scene, stars), single = simulate(scene, stars);
  joined.run_until(1000);
  std::int64_t calls = 0;
  single.run_until(1000, [&] { ++calls; });
  EXPECT_EQ(joined.steps(), calls);
  EXPECT_LT(2 * joined.step_counts().particle_steps, single.step_counts().particle_steps);
  EXPECT_LT(largest_miss(joined.snapshot().particles, single.snapshot().particles), 1e-12);
  scene.dt = 333;
  EXPECT_LT(largest_miss(joined.snapshot().particles, stars_after(scene, stars, 1000)), 1e-12);

  Simulation sampled = simulate(milky_way_host(), stars);
  std::vector<double> times;
  StepCallback note(
      [&](const PlannedStep& step) {
        if (step.ends_interval) times.push_back(sampled.time());
      },
      false);
  follow_plan(sampled, {.until = 1000, .interval = 250}, {&note}, Progress::unwatched());
  EXPECT_THAT(times, testing::ElementsAre(250, 500, 750, 1000));
}

TEST(Rkn8, APushIsNotLostToTheOrbitsOwnSteps) {
  Simulation pushed = simulate(milky_way_host(), halo_stars(20));
  pushed.run_until(100);
  BigVector<Record> velocities = pushed.arrays().copy_of(pushed.state().velocities());
  velocities[3] *= -1.0F;
  pushed.set_velocities(pushed.arrays().upload(std::move(velocities)));
  pushed.run_until(200);
  EXPECT_LT(glm::distance(pushed.snapshot().particles.position[3], halo_stars(20).position[3]), 1e-4);
}

using Rkn8OnDevice = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(Rkn8OnDevice);

// The reference is another scheme, with the scalar formulas.
TEST_P(Rkn8OnDevice, FollowsEveryKindOfHostAndCountsItsWork) {
  Scene scene = milky_way_host();
  scene.potentials = varied_hosts();
  scene.field = {30, 0, -20};
  scene.softening = 0.5;
  scene.device = GetParam();
  scene.dt = 50;
  const Particles stars = halo_stars(12);
  Simulation simulation = simulate(scene, stars);
  ASSERT_EQ(simulation.scene().integrator, Integrator::rkn8);
  simulation.run_until(100);
  const Particles found = simulation.snapshot().particles;

  const Hosts hosts(simulation.scene(), {});
  const double unit = units_of(scene.units).time_unit;
  double gain = 0;
  for (std::size_t i = 0; i < stars.size(); ++i) {
    using State = std::array<double, 7>;
    auto system = first_order_system<7>([&](const State& y) {
      const Vec3 a = unit * Vec3(hosts.at({y[0], y[1], y[2]}, y[6], 0.5));
      return State{unit * y[3], unit * y[4], unit * y[5], a.x, a.y, a.z, 1};
    });
    const Vec3 &x = stars.position[i], &v = stars.velocity[i];
    State y = {x.x, x.y, x.z, v.x, v.y, v.z, 0};
    for (int step = 0; step < 2000; ++step) y = integrate(Integrator::rk4, system, y, 0.05);
    const Vec3 end(y[0], y[1], y[2]), speed(y[3], y[4], y[5]);
    EXPECT_LT(glm::distance(found.position[i], end), GetParam() == Device::cpu ? 1e-6 : 3e-4) << i;
    gain += (glm::dot(speed, speed) - glm::dot(v, v)) / 2 + hosts.at(end, 100, 0.5).w - hosts.at(x, 0, 0.5).w;
  }
  EXPECT_NEAR(simulation.massless_work() / (gain / 12), 1, 1e-3);
}

TEST_P(Rkn8OnDevice, ALongIntervalTakesManyDispatchesAndResumesExactly) {
  Scene scene = milky_way_host();
  scene.dt = 1000;
  const Particles stars = halo_stars(30), exact = stars_after(scene, stars, 2000);
  scene.device = GetParam();
  Simulation original = simulate(scene, stars);
  original.step();
  const Scratch scratch;
  save_run(scratch.path("run.hdf5"), original, {});
  Source source = open_source(scratch.path("run.hdf5"));
  Snapshot start = start_of(source);
  Simulation resumed(source.scene, std::move(start));
  original.step();
  resumed.step();
  EXPECT_EQ(resumed.snapshot().particles.position, original.snapshot().particles.position);
  EXPECT_LT(largest_miss(original.snapshot().particles, exact), 0.03);
}

TEST_P(Rkn8OnDevice, AFallOntoAPointMassStopsTheRunUnlessItIsSoftened) {
  const auto falling = [](double softening) {
    return kepler_tracer(1, [&](Scene& scene) {
      scene.device = GetParam();
      scene.softening = softening;
    });
  };
  EXPECT_THAT([&] { falling(0).run_until(4); },
              testing::ThrowsMessage<Diverged>(testing::HasSubstr("softening")));
  Simulation softened = falling(0.1);
  softened.run_until(6.3);
  EXPECT_NEAR(softened.snapshot().particles.position[0].x, -2, 0.01);
}

TEST(Rkn8, FollowsHostsThatRecoilAsTheLeapfrogDoes) {
  Scene scene = milky_way_host();
  scene.potentials[0].recoil = true;
  scene.potentials.push_back({.kind = PotentialKind::hernquist,
                              .mass = 1e11,
                              .radius = 10,
                              .position = {60, 0, 0},
                              .velocity = {0, 180, 0},
                              .recoil = true});
  const Particles stars = halo_stars(8);
  for (const bool has_friction : {false, true}) {
    scene.friction = has_friction ? std::nullopt : std::optional(false);
    Simulation simulation = simulate(scene, stars);
    ASSERT_EQ(simulation.scene().integrator, Integrator::rkn8);
    simulation.run_until(200);
    Scene fine = scene;
    fine.stepping = Stepping::fixed;
    fine.softening = 0;
    fine.dt = 0.05;
    EXPECT_LT(largest_miss(simulation.snapshot().particles, stars_after(fine, stars, 200)), 0.01);
    EXPECT_GT(glm::length(simulation.snapshot().halos[0].position), 0.5);
  }
}

TEST(Rkn8, EachSettingWorksOrMakesAutoFallBackAndIsRefusedByName) {
  using Settings = std::vector<std::pair<const char*, const char*>>;
  const std::vector<std::pair<Settings, std::string>> cases = {
      {{{"dimensions", "2"}}, ""},
      {{{"backwards", "true"}}, ""},
      {{{"method", "auto"}}, ""},
      {{{"method", "blur"}}, ""},
      {{{"friction", "true"}}, ""},
      {{{"potential.recoil", "true"}}, ""},
      {{{"drag", "0.001"}}, "drag"},
      {{{"method", "central"}}, "central"},
      {{{"device", "gpu"}, {"step_tolerance", "1e-9"}}, "step_tolerance"},
      {{{"device", "gpu"}, {"potential.recoil", "true"}}, "recoils"}};
  for (const auto& [settings, refusal] : cases) {
    SCOPED_TRACE(settings.back().first);
    Scene scene = milky_way_host();
    for (const auto& [key, value] : settings) assign(scene, key, value);
    if (scene.device != Device::gpu) {
      Simulation chosen = simulate(scene, halo_stars(5));
      chosen.step();
      EXPECT_EQ(chosen.scene().integrator, refusal.empty() ? Integrator::rkn8 : Integrator::leapfrog);
    }
    scene.integrator = Integrator::rkn8;
    if (!refusal.empty()) {
      EXPECT_THAT([&] { simulate(scene, halo_stars(5)); }, throws_input_error(refusal));
    }
  }
}

TEST(Rkn8, MassesAreRefusedAtTheStartAndLaterBringTheLeapfrog) {
  Scene scene = milky_way_host();
  Particles body;
  body.add(1e8, {20, 0, 0}, {0, 200, 0});
  Simulation simulation = simulate(scene, halo_stars(5));
  simulation.step();
  simulation.add(body);
  simulation.step();
  EXPECT_EQ(simulation.scene().integrator, Integrator::leapfrog);
  scene.integrator = Integrator::rkn8;
  EXPECT_THAT([&] { simulate(scene, simulation.snapshot().particles); },
              throws_input_error("test particles"));
  EXPECT_NO_THROW(simulate(scene, body).step());
}

}  // namespace
}  // namespace sombrero::test
