// Forces at points where there is no particle.

#include "support/samples.h"

namespace sombrero::test {
namespace {

class AtPoints : public testing::TestWithParam<std::pair<Method, Device>> {
 protected:
  static Scene scene(int dimensions, double periodic) {
    Scene result = scene_with(GetParam().first, GetParam().second, periodic > 0 ? 0.004 : 0.05, dimensions);
    result.grid = dimensions == 3 ? 16 : 64;
    result.periodic = periodic;
    return result;
  }

  static Particles sources(const Scene& scene, std::size_t count) {
    if (scene.periodic > 0) return wrapped_clump(count, scene.dimensions);
    return scene.dimensions == 2 ? flat_disc(count) : plummer_ball(count, 8);
  }
};

TEST_P(AtPoints, MatchForcesOnMasslessParticles) {
  const Method method = GetParam().first;
  for (const Scene& given : {scene(3, 0), scene(2, 0), scene(3, 1), scene(2, 1)}) {
    SCOPED_TRACE(fmt::format("{}D, box {}", given.dimensions, given.periodic));
    const Particles particles = sources(given, 400);
    std::vector<Vec3> points = sources(given, 9).position;
    for (Vec3& point : points) point.x += 0.03;
    if (given.periodic == 0) points.emplace_back(300, -200, 0);
    const std::vector<glm::dvec4> found = simulate(given, particles).forces_at(points);
    ASSERT_EQ(found.size(), points.size());
    for (std::size_t p = 0; p < points.size(); ++p) {
      Particles with_point = particles;
      with_point.add(0, points[p], Vec3(0));
      const glm::dvec4 exact = exact_force(given, with_point, particles.size());
      const double tolerance = method == Method::direct ? 2e-4 : (method == Method::tree ? 0.02 : 0.05);
      EXPECT_LT(glm::distance(Vec3(found[p]), Vec3(exact)), tolerance * glm::length(Vec3(exact))) << p;
      EXPECT_NEAR(found[p].w, exact.w, tolerance * (std::abs(exact.w) + given.periodic)) << p;
    }
  }
}

TEST_P(AtPoints, LeaveTheRunUnchanged) {
  Scene given = scene(3, 0);
  given.dt = 0.01;
  Simulation simulation = simulate(given, sources(given, 400));
  const std::vector<glm::dvec4> before = simulation.forces();
  EXPECT_EQ(simulation.forces_at(std::vector<Vec3>(1000, Vec3(1e4))).size(), 1000);
  EXPECT_TRUE(simulation.forces_at({}).empty());
  EXPECT_THAT([&] { simulation.forces_at(std::vector{Vec3(0), Vec3(NAN)}); }, throws_input_error("point 1"));
  EXPECT_TRUE(simulation.forces() == before);
}

INSTANTIATE_TEST_SUITE_P(By, AtPoints,
                         testing::Values(std::pair(Method::direct, Device::cpu),
                                         std::pair(Method::tree, Device::cpu),
                                         std::pair(Method::blur, Device::cpu),
                                         std::pair(Method::direct, Device::gpu),
                                         std::pair(Method::blur, Device::gpu)),
                         [](const auto& test) {
                           return fmt::format("{}_{}", name_of(test.param.first), name_of(test.param.second));
                         });

using OtherPhysicsAtPoints = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(OtherPhysicsAtPoints);

TEST_P(OtherPhysicsAtPoints, MatchesTheForceOnATracer) {
  Particles particles = plummer_ball(400, 8);
  particles.add(0, {0.4, 0.3, -0.2}, Vec3(0));
  for (const Method method : {Method::blur_classic, Method::central}) {
    Scene scene = scene_with(method, GetParam(), 0.1);
    scene.grid = 20;
    Simulation simulation = simulate(scene, particles);
    const glm::dvec4 felt = simulation.forces().back();
    EXPECT_GT(glm::length(Vec3(felt)), 0);
    EXPECT_LT(glm::distance(simulation.forces_at(std::vector{particles.position.back()})[0], felt),
              1e-4 * glm::length(felt))
        << name_of(method);
  }
}

}  // namespace
}  // namespace sombrero::test
