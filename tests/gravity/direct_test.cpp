#include "support/samples.h"

namespace sombrero::test {
namespace {

class Direct : public OnEachDevice {
 protected:
  static Scene scene(double softening, int dimensions = 3) {
    return scene_with(Method::direct, GetParam(), softening, dimensions);
  }
  static double first_acceleration(const Scene& scene, const std::vector<double>& positions,
                                   const std::vector<double>& masses) {
    return forces_on(scene, on_x_axis(positions, masses))[0].x;
  }
};

TEST_P(Direct, MatchesFloat64AtAnyCount) {
  for (const std::size_t count : {2, 3, 17, 255, 256, 257, 1025, 9001}) {
    const Errors errors = errors_of(scene(0.01), plummer_ball(count));
    EXPECT_LT(errors.median, 1e-6) << count;
    EXPECT_LT(errors.p99, 1e-5) << count;
    EXPECT_LT(errors.potential, 1e-6) << count;
  }
}

TEST_P(Direct, MatchesFloat64WithRunsOfEqualMasses) {
  for (const int dimensions : {2, 3}) {
    Particles particles = dimensions == 2 ? flat_disc(3000) : plummer_ball(3000);
    for (std::size_t i = 0; i < particles.size(); ++i)
      particles.mass[i] = i < 1000 ? 0 : (i < 2000 ? 2e-4 : 8e-4);
    const Errors errors = errors_of(scene(0.01, dimensions), particles);
    EXPECT_LT(errors.median, 1e-5);
    EXPECT_LT(errors.potential, 1e-6);
  }
}

TEST_P(Direct, IsAccurateForEveryPowerIn2dAnd3d) {
  for (const double power : {0.5, 1.0, 1.5, 2.0, 3.0}) {
    for (const int dimensions : {2, 3}) {
      Scene given = scene(0.05, dimensions);
      given.power = power;
      const Errors errors = errors_of(given, dimensions == 2 ? flat_disc(700) : plummer_ball(700));
      EXPECT_LT(errors.p99, 1e-4) << power;
      EXPECT_LT(errors.potential, 1e-5) << power;
    }
  }
}

TEST_P(Direct, EqualsTheEwaldSum) {
  for (const int dimensions : {2, 3}) {
    for (const double softening : {0.0, 0.05}) {
      Scene given = scene(softening, dimensions);
      given.periodic = 1;
      const Errors errors = errors_of(given, wrapped_clump(600, dimensions));
      EXPECT_LT(errors.median, 1e-5) << dimensions;
      EXPECT_LT(errors.p99, 2e-4) << dimensions;
      EXPECT_LT(errors.potential, 1e-4) << dimensions;
    }
  }
}

TEST_P(Direct, GivesTheMadelungPotentialOfALoneParticle) {
  Scene given = scene(0);
  given.periodic = 2;
  const glm::dvec4 force = forces_on(given, on_x_axis({0.3}, {1}))[0];
  EXPECT_NEAR(force.w, 2.837297 / 2, 1e-4);
  EXPECT_LT(glm::length(Vec3(force)), 1e-5);
}

TEST_P(Direct, SurvivesHardCases) {
  std::vector<double> coincident(101, 0);
  coincident[0] = 1;
  EXPECT_NEAR(first_acceleration(scene(0.01), coincident, std::vector(101, 1.0)), -99.985, 1e-3);
  EXPECT_NEAR(first_acceleration(scene(0), {0, 0, 1}, {1, 1, 1}), 1, 1e-5);
  EXPECT_NEAR(first_acceleration(scene(0), {10, 10.5, 11, 0}, {0, 0, 0, 1}), -0.01, 1e-7);
  EXPECT_NEAR(first_acceleration(scene(0), {0, 1, 1e9}, {1, 1, 1}), 1, 1e-5);
  EXPECT_NEAR(first_acceleration(scene(0), {1e12, 1e12 + 2}, {1, 1}), 0.25, 1e-6);
  Scene si = scene(0);
  si.gravitational_constant = 6.674e-11;
  EXPECT_NEAR(first_acceleration(si, {1.496e11, 0}, {5.972e24, 1.989e30}), -5.9314e-3, 1e-7);
  EXPECT_THAT(
      [] {
        first_acceleration(scene(0), {0, 1, 2, 1e30}, {1, 1, 1, 1});
      },
      throws_input_error("farther out"));
}

SOMBRERO_ON_EACH_DEVICE(Direct);

TEST(EwaldReference, GivesTheMadelungConstantsOfTheSquareAndCubicLattices) {
  for (const int dimensions : {2, 3}) {
    Scene scene = scene_with(Method::direct, Device::cpu, 0, dimensions);
    scene.periodic = 1;
    EXPECT_NEAR(exact_force(scene, on_x_axis({0.3}, {1}), 0).w, dimensions == 2 ? 3.9002649 : 2.8372975,
                2e-7);
  }
}

}  // namespace
}  // namespace sombrero::test
