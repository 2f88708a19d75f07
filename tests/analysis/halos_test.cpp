// Friends-of-friends with particles of several masses and components, and the virial masses of its halos.

#include "analysis/measurements/measurement.h"
#include "scene/expansion.h"
#include "sombrero/core/random.h"
#include "sombrero/engine/cosmic_structure.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// A cubic lattice of unit density.
void add_lattice(Particles& particles, int side, double spacing, double corner,
                 Component component = Component::halo) {
  for (int i = 0; i < side * side * side; ++i) {
    const Vec3 site(glm::ivec3(i % side, i / side % side, i / side / side));
    particles.add(std::pow(spacing, 3), corner + spacing * (site + 0.5), Vec3(0), component);
  }
}

void add_clump(Particles& particles, int count, double mass, const Vec3& centre, double radius,
               Component component) {
  Random random(count);
  for (int i = 0; i < count; ++i)
    particles.add(mass, centre + radius * std::cbrt(random.uniform()) * random.direction(3), Vec3(0),
                  component);
}

TEST(Halos, EachLevelOfAZoomHasItsOwnLinkingLength) {
  for (const Component coarse : {Component::halo, Component::bulge}) {
    Particles box;
    add_lattice(box, 12, 1, 0, coarse);
    for (std::size_t i = 0; i < box.size(); ++i)
      box.mass[i] = largest_coordinate(box.position[i] - 6.0) < 1 ? 0 : 1;
    add_lattice(box, 16, 0.125, 5);
    EXPECT_THAT(find_halos({.periodic = 12}, box).halos, testing::IsEmpty());

    add_clump(box, 30, 1, Vec3(2), 0.15, coarse);
    add_clump(box, 50, 1.0 / 512, Vec3(6), 0.02, Component::halo);
    const std::vector<FoundHalo> halos = find_halos({.periodic = 12}, box).halos;
    ASSERT_EQ(halos.size(), 2);
    EXPECT_EQ(halos[0].particles, 30);
    EXPECT_EQ(halos[1].particles, 50);
  }
}

TEST(Halos, LightParticlesJoinTheirHaloAndDoNotShortenItsLinks) {
  for (const Component light : {Component::star, Component::gas, Component::halo}) {
    Particles box;
    add_lattice(box, 10, 1, 0);
    add_clump(box, 200, 1, Vec3(0), 0.35, Component::halo);
    add_clump(box, 20'000, 1e-4, Vec3(0), 0.2, light);
    const HaloCatalogue found = find_halos({.periodic = 10}, box);
    ASSERT_EQ(found.halos.size(), 1) << name_of(light);
    EXPECT_NEAR(found.halos[0].mass, 202, 1e-6) << name_of(light);
    EXPECT_EQ(found.halo_of.back(), 0);
  }
}

TEST(Halos, GasCountsOnlyWhereItIs) {
  Particles box;
  add_lattice(box, 10, 1, 0, Component::gas);
  add_lattice(box, 10, 1, 0);
  add_clump(box, 40, 1, Vec3(3), 0.1, Component::halo);
  EXPECT_EQ(find_halos({.periodic = 10}, box).halos.at(0).mass, 40);
}

TEST(Halos, AChainLongerThanTheBoxHasItsCentreAtItsMiddle) {
  for (const double middle : {0.5, 2.5, 5.0}) {
    Particles box;
    add_lattice(box, 10, 1, 0);
    for (int k = -300; k <= 300; ++k)
      box.add(1, 10.0 * glm::fract(Vec3(middle + 0.02 * k, 5 + 0.01 * k, 5) / 10.0), Vec3(0),
              Component::halo);
    const FoundHalo chain = find_halos({.periodic = 10}, box).halos.at(0);
    EXPECT_LT(glm::distance(chain.position, Vec3(middle, 5, 5)), 1e-9);
    EXPECT_NEAR(chain.radius, std::hypot(6, 3) / std::sqrt(3), 0.01);
  }
}

/// An NFW halo out to 1.5 times R200, in evenly spaced fractions of its mass.
void add_nfw_halo(Particles& particles, double mass, double critical, double concentration,
                  const Vec3& centre) {
  constexpr int kInside = 4000;
  const auto within = [&](double x) {
    return std::log1p(concentration * x) - 1 + 1 / (1 + concentration * x);
  };
  const double radius = std::cbrt(3 * mass / (800 * kPi * critical));
  Random random(5);
  double x = 0;
  for (int k = 0; x < 1.5; ++k) {
    while (within(x) < (k + 0.5) / kInside * within(1)) x += 1e-4;
    particles.add(mass / kInside, centre + radius * x * random.direction(3), Vec3(0), Component::halo);
  }
}

analysis::Result halos_in(const Scene& scene, const Snapshot& snapshot) {
  analysis::Observation now(scene, snapshot);
  return measure(*analysis::find_measurement("halos"), now);
}

TEST(Halos, AnNfwHaloAcrossTheBoxCornerHasItsMassAndConcentrationAtAnyRedshift) {
  for (const double a : {1.0, 0.4}) {
    Scene scene{.periodic = 5000};
    scene.cosmology = {.omega_matter = 0.3, .hubble = 0.7};
    const double critical = 135.99 * (0.3 + 0.7 * a * a * a);  // comoving solar masses in a cubic kiloparsec
    Snapshot box{.scale_factor = a};
    add_nfw_halo(box.particles, 1e12, critical, 6, Vec3(10));
    Random random(6);
    for (double mass = 1.4e12; mass < mass_of_universe(scene); mass += 2.5e8)
      box.particles.add(2.5e8, 5000.0 * Vec3(random.uniform(), random.uniform(), random.uniform()), Vec3(0),
                        Component::halo);
    const analysis::Table halos = halos_in(scene, box).table("halos");
    EXPECT_NEAR(halos.at("m200").at(0) / 1e12, 1, 0.01);
    EXPECT_NEAR(800 * kPi / 3 * critical * std::pow(halos.at("r200").at(0), 3) / halos.at("m200").at(0), 1,
                1e-3);
    EXPECT_NEAR(halos.at("concentration").at(0), 6, 0.2);
  }
}

TEST(Halos, TwoInOpenSpaceAreTwoEvenIfTheyTouch) {
  for (const UnitSystem units : {UnitSystem::galactic, UnitSystem::n_body}) {
    Snapshot pair;
    add_nfw_halo(pair.particles, 1e12, 135.99, 10, Vec3(-1e5));
    add_nfw_halo(pair.particles, 6e11, 135.99, 15, Vec3(-1e5) + Vec3(450, 0, 0));
    pair.particles.add(2.5e8, Vec3(1e12), Vec3(0), Component::halo);
    const analysis::Result result = halos_in({.units = units}, pair);
    const analysis::Table& halos = result.table("halos");
    ASSERT_EQ(halos.rows(), 2);
    EXPECT_NEAR(halos.at("centre").at(1, 0), 450 - 1e5, 2);
    if (units == UnitSystem::n_body) {
      EXPECT_TRUE(std::isnan(halos.at("m200").at(0)));
      EXPECT_THAT(result.notes, testing::Contains(testing::HasSubstr("critical_density")));
      pair.stated_units = {3.0856776e21, 1.98841e33, 1e5};
      const Scene stated{.units = units, .gravitational_constant = 4.300917e-6};
      EXPECT_NEAR(critical_density(stated, pair), 135.99, 0.01);
      continue;
    }
    EXPECT_NEAR(halos.at("m200").at(0) / 1e12, 1, 0.02);
    EXPECT_NEAR(halos.at("m200").at(1) / 6e11, 1, 0.02);
    EXPECT_NEAR(halos.at("concentration").at(0), 10, 0.5);
    EXPECT_NEAR(halos.at("concentration").at(1), 15, 0.8);
  }
}

TEST(Halos, ABuiltGalaxyHasTheVirialMassThatItWasGiven) {
  for (const HaloMode mode : {HaloMode::live, HaloMode::rigid}) {
    Scene scene{.particles = 20'000, .softening = 0.5, .galaxies = {{}}};
    scene.galaxies[0].bulge.mass = 1e9;
    Halo& halo = scene.galaxies[0].halo;
    halo.mode = mode;
    halo.profile = HaloProfile::nfw;
    halo.virial_mass = 1e12;
    halo.concentration = 12;
    const analysis::Table halos = halos_in(scene, generate(scene)).table("halos");
    ASSERT_EQ(halos.rows(), 1);
    EXPECT_NEAR(halos.at("m200").at(0) / 1e12, 1, 0.02);
    EXPECT_NEAR(halos.at("concentration").at(0), 12, 0.6);
  }
}

}  // namespace
}  // namespace sombrero::test
