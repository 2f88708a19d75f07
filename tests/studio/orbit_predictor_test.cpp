#include "studio/tools/orbit_predictor.h"

#include "sombrero/engine/loading.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

std::vector<studio::OrbitPredictor::Path> predicted(const Scene& scene, double duration) {
  const std::vector<studio::MovablePart> parts = studio::movable_parts(scene);
  return studio::OrbitPredictor(scene, parts).predict(parts, duration);
}

TEST(OrbitPredictor, FollowsAKeplerEllipse) {
  // From the apocentre of an orbit with a = 1 and e = 0.8, about a unit mass.
  Scene scene{.units = UnitSystem::n_body};
  scene.bodies = {{1}, {0, {1.8, 0, 0}, {0, 1.0 / 3, 0}}};
  const studio::OrbitPredictor::Path path = predicted(scene, 2 * kPi).at(1);
  EXPECT_LT(glm::distance(path.back(), path.front()), 0.005);
  EXPECT_NEAR(std::ranges::min(path, {}, &Vec3::x).x, -0.2, 0.001);
}

TEST(OrbitPredictor, AgreesWithTheRunForRigidHalosAndInAHost) {
  for (const auto& [name, duration, tolerance] :
       {std::tuple("cartwheel", 150.0, 0.05), {"palomar-5", 40.0, 0.002}}) {
    Scene scene = preset(name, 600);
    scene.age = 0;
    Simulation simulation = start_simulation(scene);
    const studio::OrbitPredictor::Path path = predicted(simulation.scene(), duration).at(0);
    simulation.run_until(duration);
    const Snapshot end = simulation.snapshot();
    const Vec3 reached =
        end.halos.empty()
            ? spread_of({end.particles.position.begin(), end.particles.position.begin() + 200}).centre
            : end.halos[0].position;
    EXPECT_LT(glm::distance(path.back(), reached), tolerance * glm::distance(path.front(), reached)) << name;
  }
}

}  // namespace
}  // namespace sombrero::test
