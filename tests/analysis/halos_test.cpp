// Friends-of-friends with particles of several masses and components.

#include "sombrero/core/random.h"
#include "sombrero/engine/cosmic_structure.h"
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

}  // namespace
}  // namespace sombrero::test
