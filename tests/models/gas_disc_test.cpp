#include "sombrero/engine/loading.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

Scene warm_disc(int dimensions) {
  Scene scene{.particles = 6000,
              .dimensions = dimensions,
              .method = Method::tree,
              .softening = 0.2,
              .gas = {.model = GasModel::isothermal, .sound_speed = 45}};
  scene.galaxies.push_back({.halo = {.mode = HaloMode::rigid,
                                     .profile = HaloProfile::logarithmic,
                                     .speed = 200,
                                     .radius = 3,
                                     .cutoff = 100},
                            .gas = {.mass = 3e9}});
  return scene;
}

/// The mean radius and height of the particles within 9 kpc.
glm::dvec2 size_of(const Particles& particles) {
  Vec3 sum(0);
  for (const Vec3& x : particles.position)
    sum += std::hypot(x.x, x.y) < 9 ? Vec3(std::hypot(x.x, x.y), std::abs(x.z), 1) : Vec3(0);
  return sum / sum.z;
}

TEST(GasDisc, StartsInEquilibrium) {
  Scene of_given_height = warm_disc(3), collisionless = warm_disc(3);
  of_given_height.gas = {.model = GasModel::adiabatic};
  of_given_height.galaxies[0].gas.height = 1;
  collisionless.gas.model = GasModel::off;
  for (const Scene& scene : {warm_disc(3), warm_disc(2), of_given_height, collisionless}) {
    Simulation simulation = start_simulation(scene);
    const glm::dvec2 start = size_of(simulation.snapshot().particles);
    for (const double time : {20, 40}) {
      simulation.run_until(time);
      const glm::dvec2 now = size_of(simulation.snapshot().particles);
      EXPECT_NEAR(now.x, start.x, 0.025 * start.x);
      EXPECT_NEAR(now.y, start.y, 0.1 * start.y);
    }
  }
}

TEST(GasDisc, HasItsMassAndItsHole) {
  Scene scene = warm_disc(3);
  scene.galaxies[0].gas.inner_radius = 10;
  const Particles gas = generate(scene).particles;
  EXPECT_NEAR(totals_of(gas).mass, 3e9, 1);
  EXPECT_THAT(gas.component, testing::Each(Component::gas));
  EXPECT_THAT(gas.optional_columns.at("u"), testing::Each(testing::DoubleNear(1.5 * 45 * 45, 1e-6)));
  EXPECT_TRUE(std::ranges::all_of(gas.position, [](const Vec3& x) { return glm::length(x) > 7; }));
}

}  // namespace
}  // namespace sombrero::test
