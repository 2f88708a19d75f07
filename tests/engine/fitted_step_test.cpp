#include "sombrero/core/random.h"
#include "sombrero/engine/loading.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

Source source_to_fit(Particles particles, Method method, std::optional<double> softening) {
  Scene scene = scene_with(method, Device::cpu, 0);
  scene.softening = softening;
  scene.dt.reset();
  scene.particles = std::ssize(particles);
  return {"stars", scene, std::make_shared<Snapshot>(Snapshot{std::move(particles)})};
}

void expect_step_suits(Source source) {
  const auto suits = testing::Not(testing::Contains(testing::HasSubstr("too long")));
  EXPECT_THAT(Simulation(source.scene, *source.particles).warnings(), suits);
  Snapshot start = start_of(source);
  EXPECT_THAT(Simulation(source.scene, std::move(start)).warnings(), suits);
}

TEST(FittedStep, SuitsAClosePairThatTheSampleMisses) {
  Particles particles = plummer_ball(3000);
  particles.position[1] = particles.position[0] + Vec3(1e-4, 0, 0);
  expect_step_suits(source_to_fit(particles, Method::direct, 1e-4));
}

TEST(FittedStep, SuitsAMethodWhoseForcesAreNotTheExactOnes) {
  Particles particles = plummer_ball(3000, 3);
  particles.position[0] = totals_of(particles).centre_of_mass + Vec3(0.002, 0, 0);
  expect_step_suits(source_to_fit(particles, Method::central, 0.002));
}

TEST(FittedStep, SuitsParticlesThatLieManyBoxesApart) {
  Particles particles = plummer_ball(60);
  Random random(2);
  for (Vec3& position : particles.position)
    position = 100.0 * Vec3{random.uniform(), random.uniform(), random.uniform()};
  Source source = source_to_fit(particles, Method::direct, std::nullopt);
  source.scene.periodic = 1;
  expect_step_suits(source);
}

TEST(FittedStep, IsFiniteOrElseRefused) {
  for (const double mass : {1e-90, 1.0, 1e90}) {
    for (const double softening : {0.0, 1e-200, 1e80}) {
      Source source = source_to_fit(on_x_axis({0, 0, 1e-30}, {mass, mass, mass}), Method::direct, softening);
      start_of(source);
      EXPECT_TRUE(std::isnormal(*source.scene.dt)) << mass << " " << softening;
    }
  }
  Source source = source_to_fit(on_x_axis({0, 1e-80}, {1e90, 1e90}), Method::direct, 0);
  source.scene.gravitational_constant = 1e90;
  EXPECT_THAT([&] { start_of(source); }, throws_input_error("no time step can be fitted to a mass of 2e+90"));
}

}  // namespace
}  // namespace sombrero::test
