// Requirements on every method and device, and known answers for blur-classic and central.

#include <hwy/targets.h>
#include <omp.h>

#include "compute/gl/context.h"
#include "engine/device_choice.h"
#include "engine/methods.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

class EveryMethod : public testing::TestWithParam<std::tuple<Method, int>> {
 protected:
  static int dimensions() { return std::get<1>(GetParam()); }
  static Particles sample(std::size_t count) {
    return dimensions() == 2 ? flat_disc(count) : plummer_ball(count, 8);
  }
  static Scene scene(Device device, double periodic = 0) {
    Scene result = scene_with(std::get<0>(GetParam()), device, 0.6, dimensions());
    result.grid = 20;
    result.periodic = periodic;
    return result;
  }

  static std::vector<Device> devices() {
    std::vector<Device> all = {Device::cpu};
    if (runs_on(std::get<0>(GetParam()), Device::gpu)) all.push_back(Device::gpu);
    return all;
  }

  /// The largest difference, divided by the largest force.
  static double difference(const std::vector<glm::dvec4>& a, const std::vector<glm::dvec4>& b) {
    glm::dvec2 largest(0);
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (!std::isfinite(glm::distance(a[i], b[i]))) return HUGE_VAL;
      largest = glm::max(largest, {glm::distance(a[i], b[i]), glm::length(a[i])});
    }
    return largest.x / largest.y;
  }
};

TEST_P(EveryMethod, AgreesBetweenCpuAndGpuOrSaysThatItHasNoGpuSolver) {
  const Particles particles = sample(1200);
  if (devices().size() == 1) {
    EXPECT_THAT([&] { forces_on(scene(Device::gpu), particles); }, throws_input_error("only on the CPU"));
    EXPECT_TRUE(forces_on(scene(Device::automatic), particles) == forces_on(scene(Device::cpu), particles));
    return;
  }
  for (const double box : {0.0, 12.0}) {
    // In open space blur's root may differ by a level, which changes the far field within the method's error.
    const double tolerance = box == 0 && scene(Device::cpu).method == Method::blur ? 2e-3 : 1e-4;
    EXPECT_LT(difference(forces_on(scene(Device::cpu, box), particles),
                         forces_on(scene(Device::gpu, box), particles)),
              tolerance)
        << box;
  }
}

TEST_P(EveryMethod, IsTheSameForAnyThreadCount) {
  const int threads = omp_get_max_threads();
  for (const double box : {0.0, 12.0}) {
    const Particles particles = sample(scene(Device::cpu).method == Method::direct ? 3000 : 40'000);
    omp_set_num_threads(1);
    const std::vector<glm::dvec4> alone = forces_on(scene(Device::cpu, box), particles);
    omp_set_num_threads(5);
    EXPECT_TRUE(alone == forces_on(scene(Device::cpu, box), particles));
  }
  omp_set_num_threads(threads);
}

TEST_P(EveryMethod, AgreesAcrossInstructionSets) {
  const Particles particles = sample(700);
  for (const double box : {0.0, 12.0}) {
    const std::vector<glm::dvec4> best = forces_on(scene(Device::cpu, box), particles);
    for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
      hwy::GetChosenTarget().Update(left);
      EXPECT_LT(difference(best, forces_on(scene(Device::cpu, box), particles)), 2e-5)
          << hwy::TargetName(left & -left);
    }
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  }
}

TEST_P(EveryMethod, WrapsParticlesOnTheEdgeAndManyBoxesAway) {
  Particles inside = sample(40);
  for (Vec3& x : inside.position) x = glm::mod(x, 8.0);
  inside.position[0] = Vec3(0);
  Particles outside = inside;
  outside.position[0] = Vec3(8, 8, 0);
  for (std::size_t i = 1; i < outside.size(); ++i)
    outside.position[i].x += 8e6 * (static_cast<double>(i) - 20);
  for (const Device device : devices()) {
    EXPECT_LT(difference(forces_on(scene(device, 8), inside), forces_on(scene(device, 8), outside)), 1e-4);
  }
}

TEST_P(EveryMethod, GivesNoSelfForceAndNoForceFromMasslessParticles) {
  for (const Device device : devices()) {
    EXPECT_LT(glm::length(forces_on(scene(device), on_x_axis({3}, {1}))[0]), 0.05);
    EXPECT_EQ(forces_on(scene(device), on_x_axis({0, 1, 1}, {0, 0, 0}))[1], glm::dvec4(0));
  }
}

INSTANTIATE_TEST_SUITE_P(WithGpu, EveryMethod,
                         testing::Combine(testing::Values(Method::direct, Method::blur, Method::blur_classic,
                                                          Method::central, Method::tree),
                                          testing::Values(2, 3)));

class Classic : public OnEachDevice {
 protected:
  static Scene scene() {
    Scene result = scene_with(Method::blur_classic, GetParam(), 0, 2);
    result.periodic = 20;
    result.grid = 128;
    result.classic.range = 1;
    return result;
  }
  static Particles probe_at(double distance) { return on_x_axis({19.5 + distance, 19.5}, {0, 1}); }
  static double acceleration(const Scene& scene, double distance) {
    return -forces_on(scene, probe_at(distance))[0].x;
  }
};

TEST_P(Classic, HasAGaussianForceThatIsExactAtOneWidth) {
  for (const double r : {0.5, 1.0, 2.0})
    EXPECT_NEAR(acceleration(scene(), r), r * std::exp(0.5 - r * r / 2), 0.02) << r;
  EXPECT_NEAR(acceleration(scene(), 8), 0, 1e-6);
}

TEST_P(Classic, PassesWidenItAndStrengthScalesIt) {
  Scene given = scene();
  given.classic.passes = 4;
  given.classic.strength = 3;
  EXPECT_NEAR(acceleration(given, 2), 3.0 / 4, 0.01);
}

TEST_P(Classic, MemorySpreadsGravityOverSteps) {
  Scene given = scene();
  given.classic.memory = 0.5;
  given.dt = 1e-6;
  Simulation simulation = simulate(given, probe_at(1));
  EXPECT_NEAR(-simulation.forces()[0].x, 0.5, 0.01);
  const double far_at_first = acceleration(given, 4.5);
  simulation = simulate(given, probe_at(4.5));
  for (int step = 0; step < 6; ++step) simulation.step();
  EXPECT_GT(-simulation.forces()[0].x, 20 * far_at_first);
}

SOMBRERO_ON_EACH_DEVICE(Classic);

using Central = OnEachDevice;

TEST_P(Central, IsKeplersLawForAStarAndItsPlanet) {
  const Scene scene = scene_with(Method::central, GetParam(), 0);
  const std::vector<glm::dvec4> forces = forces_on(scene, on_x_axis({0, 2}, {1, 3e-6}));
  EXPECT_NEAR(forces[1].x, -0.25, 1e-6);
  EXPECT_NEAR(forces[1].w, -0.5, 1e-6);
  EXPECT_NEAR(forces[0].x, 7.5e-7, 1e-11);
}

TEST_P(Central, EachGalaxyAttractsFromItsOwnCentre) {
  Particles particles = on_x_axis({-11, -9, 9, 11, 5}, {1, 1, 2, 2, 0});
  particles.galaxy = {0, 0, 1, 1, 1};
  EXPECT_NEAR(forces_on(scene_with(Method::central, GetParam(), 0), particles)[4].x, 4.0 / 25 - 2.0 / 225,
              1e-6);
}

SOMBRERO_ON_EACH_DEVICE(Central);

TEST(DeviceWithGpu, AutoTakesOnlyARealGpu) {
  EXPECT_EQ(resolve_device(Device::automatic, 100'000),
            gl::require_device().is_software ? Device::cpu : Device::gpu);
}

TEST(Device, IsTheCpuForAMethodWithoutAGpuSolver) {
  EXPECT_TRUE(runs_on(Method::tree, Device::automatic));
  EXPECT_FALSE(runs_on(Method::tree, Device::gpu));
  const std::vector<Record> bodies(100'000, Record(0));
  const auto chosen = [&](Method method, Device wanted) {
    return choose_device(method, wanted, {.count = bodies.size()}, bodies).device;
  };
  EXPECT_EQ(chosen(Method::tree, Device::automatic), Device::cpu);
  EXPECT_EQ(chosen(Method::blur, Device::gpu), Device::gpu);
  EXPECT_THAT([&] { chosen(Method::tree, Device::gpu); }, throws_input_error("tree runs only"));
}

TEST(DeviceWithGpu, RefusesMoreThanAnArrayHoldsAndNamesTheLimit) {
  const std::size_t most = gl::require_device().max_texels;
  EXPECT_THAT([&] { gravity_alone(Method::blur, Device::gpu, {.count = most + 1}); },
              throws_input_error(std::to_string(most)));
  EXPECT_EQ(resolve_device(Device::automatic, most + 1), Device::cpu);
}

}  // namespace
}  // namespace sombrero::test
