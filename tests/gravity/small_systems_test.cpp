// Runs each accurate method's kernels on few enough particles for the sanitizers.

#include "support/samples.h"

namespace sombrero::test {
namespace {

class SmallSystem : public testing::TestWithParam<std::tuple<Method, int>> {
 protected:
  static constexpr std::size_t kCount = 701;  // not a multiple of any vector, group or tile size

  static Method method() { return std::get<0>(GetParam()); }
  static int dimensions() { return std::get<1>(GetParam()); }
  static Particles cluster() { return dimensions() == 2 ? flat_disc(kCount) : plummer_ball(kCount, 8); }
  static Scene scene(double softening) {
    Scene result = scene_with(method(), Device::cpu, softening, dimensions());
    result.grid = dimensions() == 3 ? 16 : 64;
    return result;
  }

  /// `depth` is the size of a typical potential.
  static void expect_accurate(const Scene& given, const Particles& particles, double depth = 1) {
    const Errors limits = method() == Method::direct ? Errors{1e-5, 2e-4, 2e-5}
                          : method() == Method::tree ? Errors{2e-3, 2e-2, 2e-4}
                                                     : Errors{0.01, 0.05, 0.005};
    const Errors errors = errors_of(given, particles);
    EXPECT_LT(errors.median, limits.median);
    EXPECT_LT(errors.p99, limits.p99);
    EXPECT_LT(errors.potential, limits.potential * depth);
  }
};

TEST_P(SmallSystem, MatchesFloat64ForWholeAndFractionalPowers) {
  for (const double power : {1.0, 1.5, 2.0}) {
    SCOPED_TRACE(power);
    Scene given = scene(0.05);
    given.power = power;
    expect_accurate(given, cluster());
  }
}

TEST_P(SmallSystem, MatchesTheEwaldSum) {
  Scene given = scene(0.01);
  given.periodic = 1;
  expect_accurate(given, wrapped_clump(kCount, dimensions()), 5);
}

TEST_P(SmallSystem, ResolvesClosePairsBesideAHeavyBody) {
  Particles particles = cluster();
  append(particles, cluster(), {0.02, 0.01, 0});
  particles.add(1, {0.1, 0.2, 0}, Vec3(0));
  expect_accurate(scene(0), particles);
}

TEST_P(SmallSystem, FeelsARigidHalo) {
  // Hernquist's sphere of unit mass and scale: the potential is -1 / (1 + r).
  RigidHalo halo{.position = {0.5, -0.25, 0}, .mass = 1};
  for (int i = 0; i <= RigidHalo::kIntervals; ++i) {
    const double depth = 1 - static_cast<double>(i) / RigidHalo::kIntervals;
    halo.table.emplace_back(square(depth), -depth);
  }
  const Particles particles = cluster();
  const std::vector<glm::dvec4> alone = forces_on(scene(0.05), particles);
  const std::vector<glm::dvec4> within = Simulation(scene(0.05), Snapshot{particles, {halo}}).forces();
  for (std::size_t i = 0; i < kCount; ++i) {
    const Vec3 offset = halo.position - particles.position[i];
    const Vec3 acceleration = glm::normalize(offset) / square(1 + glm::length(offset));
    ASSERT_LT(glm::distance(Vec3(within[i] - alone[i]), acceleration), 1e-5) << i;
  }
}

INSTANTIATE_TEST_SUITE_P(OnCpu, SmallSystem,
                         testing::Combine(testing::Values(Method::direct, Method::tree, Method::blur),
                                          testing::Values(2, 3)),
                         [](const auto& test) {
                           return fmt::format("{}_{}d", name_of(std::get<0>(test.param)),
                                              std::get<1>(test.param));
                         });

}  // namespace
}  // namespace sombrero::test
