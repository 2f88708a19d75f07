#include <omp.h>

#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "support/particle_files.h"

namespace sombrero::test {
namespace {

Scene hermite_scene(double softening = 0) {
  Scene scene = scene_with(Method::direct, Device::cpu, softening);
  scene.integrator = Integrator::hermite;
  scene.dt = 0.125;
  scene.stepping = Stepping::individual;
  return scene;
}

TEST(Hermite, ItsForcesAreTheFloat64Sum) {
  for (const std::size_t count : {5, 128, 300}) {
    for (const double softening : {0.0, 0.05}) {
      const Particles particles = plummer_ball(count);
      const glm::dvec4 exact = exact_force(hermite_scene(softening), particles, 2);
      EXPECT_LT(glm::distance(forces_on(hermite_scene(softening), particles)[2], exact),
                1e-13 * glm::length(exact));
    }
  }
}

TEST(Hermite, IsOfFourthOrder) {
  const auto error_with = [](int steps) {
    Scene scene = hermite_scene();
    scene.stepping = Stepping::fixed;
    scene.dt = 2.0 / steps;
    Particles pair = on_x_axis({0.5, -0.5}, {0.5, 0.5});
    pair.velocity = {{0, 0.5, 0}, {0, -0.5, 0}};
    Simulation simulation = simulate(scene, pair);
    simulation.run_until(2);
    return glm::distance(simulation.snapshot().particles.position[0],
                         0.5 * Vec3(std::cos(2), std::sin(2), 0));
  };
  EXPECT_NEAR(std::log2(error_with(40) / error_with(80)), 4, 0.2);
}

// Szebehely and Peters (1967).
TEST(Hermite, SolvesThePythagoreanProblem) {
  Simulation simulation = start_simulation(open_source("pythagorean"));
  simulation.run_until(100);
  const Vec3 lightest = simulation.snapshot().particles.position[0];
  EXPECT_GT(glm::length(lightest), 60);
  EXPECT_NEAR(std::atan2(lightest.y, lightest.x) * 180 / kPi, 71.3, 0.3);
  EXPECT_NEAR(diagnose(simulation).energy(), -(12.0 / 5 + 15.0 / 4 + 20.0 / 3), 1e-7);
}

TEST(Hermite, KeepsAClustersEnergyWithAnyThreads) {
  const int threads = omp_get_max_threads();
  std::vector<Particles> ends;
  for (const int count : {1, 3}) {
    omp_set_num_threads(count);
    Simulation cluster = start_simulation(preset("core-collapse", 200));
    const double energy = diagnose(cluster).energy();
    cluster.run_until(0.5);
    EXPECT_NEAR(diagnose(cluster).energy() / energy, 1, 1e-7);
    ends.push_back(cluster.snapshot().particles);
  }
  omp_set_num_threads(threads);
  EXPECT_TRUE(are_identical(ends[0], ends[1]));
}

// They are more than a group can have, and so cannot be regularised.
TEST(Hermite, ACollisionOfEightBodiesStopsTheRunWhole) {
  Particles cube;
  for (unsigned corner = 0; corner < 8; ++corner)
    cube.add(0.125, Vec3(corner & 1U, corner >> 1U & 1U, corner >> 2U) - 0.5, Vec3(0));
  Simulation simulation = simulate(hermite_scene(), cube);
  EXPECT_THROW(simulation.run_until(2), Diverged);
  EXPECT_EQ(simulation.time(), 1.5) << "they meet at 1.61";
}

TEST(Hermite, RefusesWhatItCannotFollowByName) {
  const auto expect_refused = [](const std::string& cause, const std::function<void(Scene&)>& edit) {
    Scene scene = hermite_scene();
    edit(scene);
    EXPECT_THAT([&] { simulate(scene, plummer_ball(5)); }, throws_input_error(cause));
  };
  expect_refused("on the GPU", [](Scene& scene) { scene.device = Device::gpu; });
  expect_refused("periodic box", [](Scene& scene) { scene.periodic = 100; });
  expect_refused("another power", [](Scene& scene) { scene.power = 1; });
  expect_refused("drag", [](Scene& scene) { scene.drag = 1; });
  expect_refused("method central", [](Scene& scene) { scene.method = Method::central; });
}

}  // namespace
}  // namespace sombrero::test
