#include "analysis/race.h"

#include "engine/solver_input.h"
#include "gravity/softenings.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

constexpr Contender kBlurOnCpu{Method::blur, Device::cpu};
constexpr double kNoHurry = 1e6;  // seconds

TEST(Race, WithTimeEnoughEveryLapIsMeasured) {
  for (const char* name : {"plummer", "periodic-universe"}) {
    const Scene scene = preset(name, 60);
    std::vector<std::size_t> told;
    const Race race = run_race(scene, generate(scene).particles, kBlurOnCpu, kNoHurry, Progress::unwatched(),
                               [&](const Race& so_far) { told.push_back(so_far.laps.size()); });
    EXPECT_THAT(told, testing::ElementsAre(0, 1, 2, 3));
    for (const Measurement& result : race.measurements()) EXPECT_EQ(result.extrapolated_from, 0U) << name;
    EXPECT_EQ(race.laps.at(2).direct.particles, 6000U);
    EXPECT_EQ(race.laps.at(2).challenger.particles, 6000U);
    EXPECT_THAT(race.laps.at(2).challenger.error_median, testing::AllOf(testing::Gt(1e-6), testing::Lt(0.01)))
        << name;
  }
}

TEST(Race, WithNoTimeItScalesDirectByTheSquareAndMarksThat) {
  const Scene scene = preset("plummer", 5000);
  const Particles particles = generate(scene).particles;
  const Race race = run_race(scene, particles, kBlurOnCpu, 0);
  const Race::Lap& first = race.laps.at(0);
  const Race::Lap& last = race.laps.at(2);
  EXPECT_EQ(first.challenger.extrapolated_from, 0U);
  EXPECT_EQ(first.direct.extrapolated_from, 4096U);
  EXPECT_EQ(last.challenger.extrapolated_from, 5000U);
  EXPECT_NEAR(last.direct.seconds / first.direct.seconds, 10'000, 1e-6);
  EXPECT_NEAR(last.challenger.seconds / first.challenger.seconds, 100, 1e-6);
  EXPECT_TRUE(std::isnan(last.challenger.error_median));
  EXPECT_THAT(measurements_csv(race.measurements()), testing::EndsWith(",,,true\n"));
  const Measurement in_float64 = compare_methods(scene, particles, {&kBlurOnCpu, 1})[0];
  EXPECT_NEAR(first.challenger.error_median, in_float64.error_median, 1e-5);
}

TEST(Race, TakesALoneParticleAndCoincidentOrMasslessOnes) {
  const Scene scene = preset("plummer", 20);
  Particles coincident = generate(scene).particles;
  Particles massless = coincident;
  std::ranges::fill(coincident.position, Vec3(1));
  std::ranges::fill(massless.mass, 0.0);
  for (const Particles& particles : {coincident, massless, massless.select(std::vector<std::size_t>{0})}) {
    for (const Method method : {Method::blur, Method::blur_classic}) {
      const Race race = run_race(scene, particles, {method, Device::cpu}, kNoHurry);
      ASSERT_TRUE(race.is_finished());
      for (const Race::Lap& lap : race.laps) EXPECT_TRUE(std::isnormal(lap.gain()));
    }
  }
}

TEST(Race, ASampleHasItsOwnListsAndAStaleSetupIsRefused) {
  const Scene scene = preset("milky-way-andromeda", 900);
  const SolverInput whole(scene, generate(scene).particles);
  const SolverBodies some = sample_for_timing(whole.setup, whole.bodies, 300);
  ASSERT_EQ(some.setup.galaxies.size(), 2U);
  EXPECT_NEAR(some.setup.galaxies[0].end, 150, 2);
  EXPECT_EQ(some.setup.galaxies[1].end, 300U);
  for (std::size_t i = 0; i < 300; ++i) {
    const std::size_t row = std::ranges::find(whole.bodies, some.bodies[i]) - whole.bodies.begin();
    EXPECT_EQ(softening_of(some.setup, i), softening_of(whole.setup, row));
  }
  ForceSetup cut = whole.setup;
  cut.count = 300;
  EXPECT_THROW(gravity_alone(Method::direct, Device::cpu, cut), Failure);
}

}  // namespace
}  // namespace sombrero::test
