#include "analysis/whole_orbits.h"

#include "support/halo_stars.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

// An ellipse with a = 1 and e = 0.8, whose minor axis is tilted by 30 degrees, about a host that moves.
TEST(WholeOrbits, TurningPointsAreFoundBetweenTheTimes) {
  const Vec3 centre(3, -2, 1), drift(0.5, 0.2, -0.1);
  Scene scene;
  scene.units = UnitSystem::n_body;
  scene.potentials = {
      {.kind = PotentialKind::point, .mass = 1, .position = centre, .velocity = drift, .epoch = 0}};
  const Vec3 major(1, 0, 0), minor(0, std::sqrt(0.75), 0.5);
  Snapshot start;
  start.particles.add(0, centre - 0.8 * major + 0.6 * minor, drift - major);
  const std::array<std::size_t, 1> rows = {0};
  const std::array times = {2 * kPi, -4 * kPi, 0.0};
  const WholeOrbits found = whole_orbits(scene, start, rows, times);

  const OrbitSummary& orbit = found.summaries[0];
  EXPECT_NEAR(orbit.pericentre, 0.2, 1e-7);
  EXPECT_NEAR(orbit.apocentre, 1.8, 1e-6);
  EXPECT_NEAR(orbit.eccentricity, 0.8, 1e-6);
  EXPECT_NEAR(orbit.z_max, 0.3, 1e-6);
  EXPECT_NEAR(orbit.energy, -0.5, 1e-14);
  EXPECT_LT(glm::distance(orbit.angular_momentum, 0.6 * glm::cross(major, minor)), 1e-14);
  for (std::size_t k = 0; k < times.size(); ++k) {
    EXPECT_LT(glm::distance(found.positions[k], start.particles.position[0] + times[k] * drift), 1e-7);
    EXPECT_LT(glm::distance(found.centres[k].position, centre + times[k] * drift), 1e-12);
    EXPECT_NEAR(found.energies[k], -0.5, 1e-8);
  }
  EXPECT_NEAR(typical_orbital_period(scene, start), 2 * kPi, 1e-9);
}

TEST(WholeOrbits, AgreeWithARunAmongHostsThatRecoil) {
  Scene scene = problems::milky_way_host();
  scene.potentials[0].recoil = true;
  scene.potentials.push_back({.kind = PotentialKind::plummer,
                              .mass = 1e11,
                              .radius = 10,
                              .position = {60, 0, 0},
                              .velocity = {0, 180, 0},
                              .recoil = true});
  Simulation simulation = simulate(scene, problems::halo_stars(3));
  const std::array<std::size_t, 2> rows = {2, 0};
  const WholeOrbits found = whole_orbits(simulation.scene(), simulation.snapshot(), rows, std::array{300.0});
  simulation.run_until(300);
  const Snapshot end = simulation.snapshot();
  EXPECT_LT(glm::distance(found.centres[0].position, end.halos[0].position), 0.002);
  for (std::size_t k = 0; k < rows.size(); ++k)
    EXPECT_LT(glm::distance(found.positions[k], end.particles.position[rows[k]]), 0.01);
}

}  // namespace
}  // namespace sombrero::test
