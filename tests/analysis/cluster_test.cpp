// The core radius and the tidal radius.

#include "analysis/measurements/measurement.h"
#include "sombrero/core/random.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

TEST(ClusterCores, MatchPlummersAndIgnoreALongTail) {
  constexpr double kScale = 0.589;
  Scene scene = preset("core-collapse", 20'000);
  scene.galaxies[0].position = {30, 0, 0};
  Snapshot cluster = generate(scene);
  Random random(1);
  for (int k = 0; k < 20'000; ++k)
    cluster.particles.add(5e-5, Vec3(40 + 500 * random.uniform(), 0, 0) + 3.0 * random.direction(3),
                          {9, 0, 0}, Component::bulge);
  const ClusterCore core = GalaxyStructure(scene, cluster).core();
  EXPECT_LT(glm::distance(core.centre, Vec3(30, 0, 0)), 0.02);
  // The mean of r^2, weighted by the cube of Plummer's density, is 0.3 a^2.
  EXPECT_NEAR(core.radius / (std::sqrt(0.3) * kScale), 1, 0.05);
  // The mean of the density, weighted by its square, is B(3/2, 6) / B(3/2, 7/2) = 0.463 of the central one.
  // The estimate's own scatter raises that by 5/4.
  EXPECT_NEAR(core.density / (1.25 * 0.463 * 3 / (4 * kPi * std::pow(kScale, 3))), 1, 0.1);
}

/// A compact cluster of unit mass, 1000 from the origin.
class TidalLimits : public testing::Test {
 protected:
  TidalLimits() {
    scene.galaxies[0].bulge.cutoff = 3;
    scene.galaxies[0].position = {600, 0, 800};
    snapshot = generate(scene);
  }
  [[nodiscard]] TidalLimit limit() const { return GalaxyStructure(scene, snapshot).tidal_limit(); }

  Scene scene = preset("core-collapse", 1000);
  Snapshot snapshot;
};

TEST_F(TidalLimits, AreInfiniteWithoutAHost) {
  scene.field = {1, 2, 3};
  EXPECT_EQ(limit().radius, HUGE_VAL);
  EXPECT_NEAR(limit().mass, 1, 0.01);
}

TEST_F(TidalLimits, MatchJacobisRadiusAboutAPointMassAndInAFlatRotationCurve) {
  scene.potentials = {{.kind = PotentialKind::point, .mass = 1e6}};
  EXPECT_NEAR(limit().mass, 1, 0.01);
  EXPECT_NEAR(limit().radius / (1000 * std::cbrt(limit().mass / 3e6)), 1, 1e-4);
  scene.potentials = {{.kind = PotentialKind::logarithmic, .speed = 30, .radius = 1e-3}};
  EXPECT_NEAR(limit().radius / std::cbrt(limit().mass / (2 * square(0.03))), 1, 1e-4);
}

TEST_F(TidalLimits, LeaveOutFastStarsInsideAndSlowOnesOutside) {
  scene.potentials = {{.kind = PotentialKind::point, .mass = 1e6}};
  const double before = limit().mass;
  Random random(2);
  for (int k = 0; k < 200; ++k) {
    const bool is_fast = k % 2 == 0;
    snapshot.particles.add(1e-3, Vec3(600, 0, 800) + (is_fast ? 4.0 : 10.0) * random.direction(3),
                           (is_fast ? 5.0 : 0.0) * random.direction(3), Component::bulge);
  }
  EXPECT_NEAR(limit().mass, before, 1e-9);
  EXPECT_NEAR(GalaxyStructure(scene, snapshot).bound_mass(), before + 0.1, 0.01);
}

TEST_F(TidalLimits, InALiveGalaxyMatchThoseOfItsSmoothField) {
  // A singular isothermal sphere with a circular speed of 30, out to five times the cluster's distance.
  constexpr int kCount = 50'000;
  Random random(3);
  for (int k = 0; k < kCount; ++k) {
    snapshot.particles.add(900.0 * 5000 / kCount, 5000 * random.uniform() * random.direction(3), Vec3(0),
                           Component::halo);
    snapshot.particles.galaxy.back() = 1;
  }
  analysis::Observation now(scene, snapshot);
  const analysis::Table found = measure(*analysis::find_measurement("cluster"), now).scalars;
  EXPECT_EQ(found.at("galaxy").at(0), 0);
  EXPECT_NEAR(found.at("tidal_radius").at(0) / std::cbrt(1 / (2 * square(0.03))), 1, 0.04);
}

}  // namespace
}  // namespace sombrero::test
