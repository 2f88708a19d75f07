// The choice depends on timings, so these tests check only what no timing can change.

#include "engine/method_choice.h"

#include "engine/methods.h"
#include "gravity/direct/direct_solver.h"
#include "gravity/reference.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

Scene automatic(double tolerance, double softening = 0.01, int dimensions = 3, Device device = Device::cpu) {
  Scene scene = scene_with(Method::automatic, device, softening, dimensions);
  scene.tolerance = tolerance;
  return scene;
}

TEST(MethodChoice, MeetsTheTolerance) {
  for (const int dimensions : {2, 3}) {
    const Particles particles = dimensions == 2 ? flat_disc(20'000) : plummer_ball(20'000);
    for (const double tolerance : {0.1, 3e-3, 2e-4}) {
      const Scene chosen = simulate(automatic(tolerance, 0.05, dimensions), particles).scene();
      ASSERT_THAT(chosen.method, testing::AnyOf(Method::direct, Method::blur, Method::tree));
      // The test's 99th percentile is the second worst of 200 samples, which often lies above the true one.
      const Errors errors = errors_of(chosen, particles);
      EXPECT_LT(errors.p99, 1.5 * tolerance) << describe_choice(chosen);
      EXPECT_LT(errors.median, tolerance / 2) << describe_choice(chosen);
    }
  }
}

TEST(MethodChoice, TakesDirectForFewBodiesAndWhenNothingElseIsGoodEnough) {
  EXPECT_EQ(simulate(automatic(0.5), plummer_ball(1)).scene().method, Method::direct);
  EXPECT_EQ(simulate(automatic(0.5), plummer_ball(100)).scene().method, Method::direct);
  const Scene chosen = simulate(automatic(1e-12), plummer_ball(3000)).scene();
  EXPECT_EQ(chosen.method, Method::direct);
  EXPECT_EQ(chosen.theta, Scene().theta);
}

TEST(MethodChoiceWithGpu, KeepsToTheDeviceThatWasAskedFor) {
  const Simulation simulation = simulate(automatic(1e-3, 0.01, 3, Device::gpu), plummer_ball(600));
  EXPECT_EQ(simulation.scene().method, Method::direct);
  EXPECT_EQ(simulation.device(), Device::gpu);
}

TEST(MethodChoice, IsMadeAgainWhenARunAsksForIt) {
  Simulation simulation = simulate(scene_with(Method::central, Device::cpu, 0.01), plummer_ball(500));
  simulation.reconfigure(automatic(1e-9));
  EXPECT_EQ(simulation.scene().method, Method::direct);
}

TEST(MethodChoice, LeavesTheSceneAloneWhenCancelled) {
  Scene scene = automatic(1e-3);
  Progress progress;
  progress.cancel();
  EXPECT_THROW(choose_method(scene, plummer_ball(500), progress), Cancelled);
  EXPECT_EQ(scene, automatic(1e-3));
}

TEST(MethodChoice, SaysWhatItPicked) {
  Scene scene = automatic(0.002);
  scene.method = Method::tree;
  scene.theta = 0.62;
  EXPECT_THAT(describe_choice(scene), testing::AllOf(testing::HasSubstr("tree with theta = 0.62 on the cpu"),
                                                     testing::HasSubstr("0.002")));
}

TEST(MethodChoice, IsNotASolver) {
  EXPECT_THAT([] { gravity_alone(Method::automatic, Device::cpu, {.count = 1}); },
              throws_input_error("auto picks"));
}

TEST(MethodChoice, ReferenceForcesMatchFloat64) {
  std::vector<Record> bodies;
  for (const Vec3& x : wrapped_clump(2500, 3).position) bodies.emplace_back(x - 0.5, 1.0 / 2500);
  std::vector<std::size_t> targets;
  std::vector<Record> points;
  for (std::size_t i = 0; i < bodies.size(); i += 2) {
    targets.push_back(i);
    points.emplace_back(Vec3(bodies[i]), 0);
  }
  for (const bool periodic : {false, true}) {
    const ForceSetup setup{.count = bodies.size(), .periodic = periodic};
    const BigVector<Record> found = cpu::direct_at_targets(setup, bodies, points, Progress::unwatched());
    const std::vector<Vec3> exact = reference_accelerations(setup, bodies, targets, Progress::unwatched());
    for (std::size_t t = 0; t < targets.size(); ++t)
      ASSERT_LT(glm::distance(Vec3(found[t]), exact[t]), 1e-4 * glm::length(exact[t])) << t;
  }
}

}  // namespace
}  // namespace sombrero::test
