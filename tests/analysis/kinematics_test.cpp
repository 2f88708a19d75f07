#include "sombrero/core/random.h"
#include "sombrero/engine/sky_maps.h"
#include "sombrero/engine/structure.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

// Stars stream along ellipses, three times as fast as the ellipses turn.
TEST(PatternSpeed, IsTheBarsAndNotItsStars) {
  for (const double axis_ratio : {0.5, 1.0}) {
    Snapshot disc;
    Random random(5);
    for (int i = 0; i < 60'000; ++i) {
      const double size = -std::log(random.uniform() * random.uniform());
      const Vec3 phase = random.direction(2);
      const Vec3 x = size * Vec3(phase.x, axis_ratio * phase.y, 0);
      const Vec3 streaming = 3 * size * Vec3(-phase.y, axis_ratio * phase.x, 0);
      disc.particles.add(1, x + Vec3(9, 0, 0), streaming + 1.5 * Vec3(-x.y, x.x, 0) + Vec3(0, 0, 4),
                         Component::disc);
    }
    const Scene scene{.units = UnitSystem::n_body};
    EXPECT_NEAR(GalaxyStructure(scene, disc).pattern_speed(), axis_ratio < 1 ? 1.5 : 0, 0.15);
  }
}

TEST(BoundMass, LeavesOutThoseThatOnlyTheEscapersHeld) {
  Snapshot cluster{plummer_ball(1000, 3)};
  const double mass = totals_of(cluster.particles).mass;
  for (const double side : {1, -1}) {
    cluster.particles.add(2, {0, 6 * side, 0}, {0, 9 * side, 0});
    cluster.particles.add(0.01, {8 * side, 0, 0}, {0.8 * side, 0, 0});
  }
  EXPECT_NEAR(GalaxyStructure({.units = UnitSystem::n_body}, cluster).bound_mass(), mass, 1e-9);
}

TEST(SkyMaps, HoldEachPixelsMassMeanAndScatter) {
  Particles stars;
  stars.add(1, {1.2, 0.5, 7}, {9, 9, -10});
  stars.add(3, {1.4, 0.9, -7}, {0, 0, -2});
  stars.add(5, {-3, -1, 0}, {0, 0, 6});
  stars.add(9, {-3, -1, 0}, {0, 0, 0}, Component::halo);
  stars.add(9, {-4.1, 0, 0}, {0, 0, 0});
  Scene scene;
  scene.view.show_halo = false;
  const SkyMaps maps = sky_maps(scene, stars, {.pixel = 2, .width = 4, .height = 2});
  EXPECT_THAT(maps.surface_density, testing::ElementsAre(1.25, 0, 0, 0, 0, 0, 1, 0));
  EXPECT_EQ(maps.velocity[6], 4);
  EXPECT_NEAR(maps.dispersion[6], std::sqrt(32), 1e-12);
  EXPECT_EQ(maps.velocity[0], -6);
  EXPECT_TRUE(std::isnan(maps.dispersion[0]) && std::isnan(maps.velocity[1]));
}

TEST(SkyMaps, DispersionsAreUnbiasedWithFewStarsAndLeaveOutWhatIsHidden) {
  Particles stars;
  Random random(1);
  for (int i = 0; i < 20'000; ++i) {
    const Vec3 x(random.uniform(-32, 32), random.uniform(-32, 32), 0);
    const bool is_hidden = i % 2 == 0;
    stars.add(random.uniform(1, 3), x, {0, 0, is_hidden ? 900 : 50 * random.normal()},
              is_hidden ? Component::bulge : Component::disc);
  }
  Scene scene;
  scene.view.show_others[static_cast<std::size_t>(Component::bulge)] = false;
  glm::dvec2 sums(0);
  for (const double dispersion : sky_maps(scene, stars, {.width = 64, .height = 64}).dispersion) {
    if (!std::isnan(dispersion)) sums += glm::dvec2(square(dispersion), 1);
  }
  EXPECT_NEAR(std::sqrt(sums.x / sums.y), 50, 1.5);
}

/// Round and exponential, with a scale length of 1, and so a half-mass radius of 1.68.
void add_round_disc(Particles& particles, int count, const Vec3& centre, Random& random) {
  for (int i = 0; i < count; ++i) {
    const Vec3 x = -std::log(random.uniform() * random.uniform()) * random.direction(2);
    particles.add(1, centre + x, Vec3(-x.y, x.x, 0) + random.normal() * Vec3(0, 0, 0.1), Component::disc);
  }
}

TEST(Structure, OfSeveralUnnumberedGalaxiesIsThatOfTheMostMassive) {
  for (const auto& [first, separation] : {std::pair(6000, 100.0), {6000, 12.0}, {2000, 12.0}, {600, 30.0}}) {
    Snapshot pair;
    Random random(2);
    add_round_disc(pair.particles, first, {separation, 0, 0}, random);
    add_round_disc(pair.particles, 6000, Vec3(0), random);
    const Scene scene{.units = UnitSystem::n_body};
    const GalaxyStructure galaxy(scene, pair);
    EXPECT_NEAR(galaxy.centre().x, first == 6000 ? separation : 0, 0.15) << first;
    EXPECT_NEAR(galaxy.visible_radius(), 1.68, 0.1) << first;
    EXPECT_LT(galaxy.bar_strength(), 0.05) << first;
  }
}

TEST(Structure, OfOneGalaxyIsWholeEvenAcrossTheFacesOfABox) {
  for (int seed = 0; seed < 8; ++seed) {
    Snapshot disc;
    Random random(seed);
    add_round_disc(disc.particles, 1000, Vec3(0), random);
    for (Vec3& x : disc.particles.position) x = 100.0 * glm::fract(x / 100.0);
    Scene scene{.units = UnitSystem::n_body, .periodic = 100};
    scene.gravitational_constant = 100;
    const GalaxyStructure galaxy(scene, disc);
    EXPECT_NEAR(galaxy.visible_radius(), 1.68, 0.2);
    EXPECT_EQ(galaxy.bound_mass(), 1000);
  }
}

TEST(Structure, RotationCountsEveryHeavyBodyAndTheHost) {
  Snapshot disc;
  Random random(4);
  add_round_disc(disc.particles, 30'000, Vec3(0), random);
  disc.particles.add(70'000, Vec3(0), Vec3(0), Component::disc);
  add_round_disc(disc.particles, 100, Vec3(0), random);
  Scene scene{.units = UnitSystem::n_body};
  EXPECT_NEAR(GalaxyStructure(scene, disc).rotation_curves({100}).at(Component::disc)[0], std::sqrt(1001),
              0.1);
  disc.particles.mass[30'000] = 1;
  scene.potentials.push_back({.kind = PotentialKind::point, .mass = 400});
  EXPECT_NEAR(GalaxyStructure(scene, disc).rotation_curves({100}).at(Component::halo)[0], 2, 0.01);
}

// 226 km/s in Davis's catalogue, and 379 at the ring.
TEST(SkyMaps, M104HasItsObservedDispersionAndRotation) {
  const Scene scene = preset("sombrero-3d", 40'000);
  const Snapshot start = generate(scene);
  const double tilt = 6 * kPi / 180;
  for (const double aperture : {0.5, 1.0, 3.0}) {
    const SkyFrame frame{
        .up = {0, std::sin(tilt), std::cos(tilt)}, .pixel = aperture, .width = 1, .height = 1};
    EXPECT_NEAR(sky_maps(scene, start.particles, frame).dispersion[0] / 226, 1, 0.15) << aperture;
  }
  double squares = 0;
  for (const auto& [component, speeds] : GalaxyStructure(scene, start).rotation_curves({11.5}))
    squares += square(speeds[0]);
  EXPECT_NEAR(std::sqrt(squares), 379, 8);
}

}  // namespace
}  // namespace sombrero::test
