#include "sombrero/engine/diagnostics.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

class Blur : public OnEachDevice {
 protected:
  /// Uses a small base grid, which leaves the work to refinement and keeps a software renderer fast.
  static Scene scene(double softening, int dimensions = 3) {
    Scene result = scene_with(Method::blur, GetParam(), softening, dimensions);
    result.grid = dimensions == 3 ? 16 : 128;
    return result;
  }

  static void expect_within(const Errors& errors, double median, double p99, double potential = 0.005) {
    EXPECT_LT(errors.median, median);
    EXPECT_LT(errors.p99, p99);
    EXPECT_LT(errors.potential, potential);
  }
};

TEST_P(Blur, IsWithinOnePercentWhenSofteningIsThreeCells) {
  Scene given = scene(1);
  given.grid = 48;
  given.refinement = 0;
  expect_within(errors_of(given, plummer_ball(3000, 8)), 0.01, 0.05);
}

TEST_P(Blur, IsAccurateForEveryPower) {
  for (const double power : {0.5, 1.0, 2.0, 3.0}) {
    SCOPED_TRACE(power);
    Scene given = scene(0.125, 2);
    given.grid = 512;
    given.power = power;
    expect_within(errors_of(given, flat_disc(5000)), 0.01, 0.05);
  }
}

TEST_P(Blur, MatchesTheEwaldSum) {
  for (const int dimensions : {2, 3}) {
    Scene given = scene(dimensions == 3 ? 0.05 : 0.025, dimensions);
    given.periodic = 1;
    const Particles particles = wrapped_clump(2000, dimensions);
    expect_within(errors_of(given, particles), 0.01, 0.05, 0.01);  // the clump's potential is about -5
    // Both make the box's mean potential zero.
    const double potential = forces_on(given, particles)[0].w;
    given.method = Method::direct;
    EXPECT_NEAR(potential, forces_on(given, particles)[0].w, 0.03);
  }
}

TEST_P(Blur, FindsTwoClumpsDespiteAnEscaper) {
  Particles particles = on_x_axis({5e3}, {1e-4});
  append(particles, plummer_ball(12'000, 30, 1), {40, 9, -5});
  append(particles, plummer_ball(12'000, 30, 2), {-40, 0, 0});
  Scene given = scene(0.1);
  given.refinement = 0.5;
  expect_within(errors_of(given, particles), 0.02, 0.08);
}

TEST_P(Blur, ResolvesTheOrbitsOfMasslessStarsAroundOneHeavyBody) {
  Particles particles = flat_disc(2000);
  std::ranges::fill(particles.mass, 0);
  particles.mass[0] = 1;
  // The error of a single pair's force is not averaged over many sources, so it is larger than in a galaxy.
  expect_within(errors_of(scene(0.001, 2), particles), 0.01, 0.05);
}

TEST_P(Blur, HandlesAFewBodiesAndFarOutliers) {
  for (const double outlier : {7.0, 3e4, 1e9}) {
    const Particles particles = on_x_axis({0, 1, outlier}, {1, 1, 1e-6});
    const std::vector<glm::dvec4> forces = forces_on(scene(0), particles);
    for (std::size_t i = 0; i < 3; ++i)
      EXPECT_NEAR(forces[i].x / exact_force(scene(0), particles, i).x, 1, 0.03) << outlier << " " << i;
  }
}

TEST_P(Blur, ADuplicatedParticleWithoutSofteningIsNotEjected) {
  Particles particles = flat_disc(3000);
  particles.mass[1] = 0.01;  // heavy, so that every level is made around it
  particles.add(particles.mass[1], particles.position[1], Vec3(0));
  EXPECT_LT(glm::length(Vec3(forces_on(scene(0, 2), particles)[1])), 5);
}

TEST_P(Blur, KeepsPrecisionWithAMillionParticlesInOneBrick) {
  constexpr std::size_t kCount = 1'000'000;
  Particles particles = plummer_ball(kCount, 2);
  for (Vec3& x : particles.position) x = 0.01 * x + 0.3;
  particles.add(0, {0.3, 0.3, 0.6}, Vec3(0));
  Scene given = scene(0.4);
  given.periodic = 1;
  given.close_pairs = false;  // otherwise the pair would not be deposited on the grids
  Particles pair = on_x_axis({0, 0}, {1, 0});
  pair.position = {Vec3(0.3), particles.position.back()};
  EXPECT_NEAR(forces_on(given, particles).back().z / forces_on(given, pair).back().z, 1, 0.005);
}

TEST_P(Blur, WarnsOfUnresolvedSoftening) {
  const Particles particles = flat_disc(3000);
  const auto warnings = [&](double softening, bool close_pairs) {
    Scene given = scene(softening, 2);
    given.close_pairs = close_pairs;
    given.dt = 1e-6;
    return simulate(given, particles).warnings();
  };
  EXPECT_THAT(warnings(1e-5, false), testing::Contains(testing::HasSubstr("blur resolves a softening of")));
  EXPECT_THAT(warnings(1e-5, true), testing::IsEmpty());
  EXPECT_THAT(warnings(0.2, false), testing::IsEmpty());
}

TEST_P(Blur, FollowsAClusterThatOutgrowsItsRoot) {
  Particles particles = flat_disc(1500);
  for (std::size_t i = 0; i < particles.size(); ++i)
    particles.velocity[i] = 10.0 * particles.position[i] + Vec3(300, 0, 0);
  const Scene given = scene(0.5, 2);
  Simulation simulation = simulate(given, particles);
  for (int step = 0; step < 25; ++step) simulation.step();
  const std::vector<glm::dvec4> forces = simulation.forces();
  const Particles moved = simulation.snapshot().particles;
  glm::dvec2 sum(0);
  for (std::size_t i = 0; i < moved.size(); i += 10) {
    const Vec3 exact(exact_force(given, moved, i));
    sum += glm::dvec2(glm::distance(Vec3(forces[i]), exact), glm::length(exact));
  }
  EXPECT_LT(sum.x, 0.02 * sum.y);
}

SOMBRERO_ON_EACH_DEVICE(Blur);

TEST(BlurOnCpu, MeetsItsErrorTargetOnThePlummerSphere) {
  const Errors errors = errors_of(scene_with(Method::blur, Device::cpu, 0.05), plummer_ball(100'000));
  EXPECT_LT(errors.median, 0.01);
  EXPECT_LT(errors.p99, 0.05);
}

TEST(BlurOnCpu, DoesNotDependOnEarlierEvaluations) {
  Simulation simulation = simulate(scene_with(Method::blur, Device::cpu, 0.01, 2), flat_disc(20'000));
  const std::vector<glm::dvec4> first = simulation.forces();
  simulation.time_forces();
  EXPECT_TRUE(simulation.forces() == first);
}

TEST(BlurOnCpu, HasAlmostNoNetForce) {
  Particles particles = plummer_ball(30'000);
  append(particles, plummer_ball(10'000, 5, 2), {3.3, 1.7, 0.4});
  const std::vector<glm::dvec4> forces = forces_on(scene_with(Method::blur, Device::cpu, 0.02), particles);
  glm::dvec4 sum(0);
  for (std::size_t i = 0; i < forces.size(); ++i)
    sum += particles.mass[i] * glm::dvec4(Vec3(forces[i]), glm::length(Vec3(forces[i])));
  EXPECT_LT(glm::length(Vec3(sum)), 3e-4 * sum.w);
}

TEST(BlurOnCpu, AGalaxyDriftingAcrossLevelsNeitherHeatsNorSlows) {
  Scene scene = preset("plummer", 10'000);
  const Vec3 drift(2, 1.1, 0.4);
  scene.galaxies[0].velocity = drift;
  scene.dt = 0.04;
  scene.refinement = 0.25;
  scene.grid = 32;
  Simulation simulation(scene, generate(scene));
  // Measures by direct summation, since blur's own potential fluctuates as a galaxy crosses the coarse cells.
  const auto measure = [&] {
    Simulation exact(scene_with(Method::direct, Device::cpu, *scene.softening), simulation.snapshot());
    return diagnose(exact);
  };
  const Diagnostics before = measure();
  for (int step = 0; step < 150; ++step) simulation.step();
  const Diagnostics after = measure();
  const auto internal_energy = [](const Diagnostics& d) {
    return d.energy() - 0.5 * glm::dot(d.momentum, d.momentum);
  };
  EXPECT_LT(glm::distance(after.momentum, drift), 1e-3);
  EXPECT_NEAR(internal_energy(after) / internal_energy(before), 1, 0.002);
  EXPECT_NEAR(after.lagrangian_radii[1] / before.lagrangian_radii[1], 1, 0.03);
}

}  // namespace
}  // namespace sombrero::test
