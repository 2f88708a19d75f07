#include "models/placement.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/structure.h"
#include "sombrero/io/scene_file.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// The minimum distance between the two galaxies' centres, on their first passage.
double first_pericentre(const std::string& text) {
  Simulation simulation = start_simulation(io::parse_scene(
      "method = 'direct'\ndevice = 'cpu'\nstepping = 'fixed'\nsoftening = 1.5\ndt = 4\n" + text, ""));
  double nearest = HUGE_VAL;
  for (double distance = 0; distance < 1.2 * nearest && simulation.time() < 3000; simulation.step()) {
    const Snapshot now = simulation.snapshot();
    const auto centre_of = [&](std::size_t galaxy) {
      return now.halos.empty() ? GalaxyStructure(simulation.scene(), now, galaxy).centre()
                               : now.halos[galaxy].position;
    };
    distance = glm::distance(centre_of(0), centre_of(1));
    nearest = std::min(nearest, distance);
  }
  return nearest;
}

TEST(OrbitOfGalaxies, RigidHalosComeAsCloseAsAsked) {
  const std::string pair =
      "orbit = {pericentre = 20, eccentricity = 0.8}\n"
      "[[galaxy]]\nblack_hole.mass = 1\nhalo = {mode = 'rigid', mass = 1e12}\n"
      "[[galaxy]]\nblack_hole.mass = 1\nhalo = {mode = 'rigid', mass = 3e11, radius = 12}";
  for (const std::string options :
       {"", "friction = false\n", "coulomb_logarithm = 0.2\n", "dimensions = 2\n", "power = 1.9\n"})
    EXPECT_NEAR(first_pericentre(options + pair), 20, 1) << options;
}

TEST(OrbitOfGalaxies, LiveHalosComeAsCloseAsAsked) {
  const std::string galaxy =
      "[[galaxy]]\nbulge.mass = 3e10\nhalo = {mass = 5e11, radius = 12, cutoff = 60}\n";
  EXPECT_NEAR(
      first_pericentre("particles = 1500\norbit = {pericentre = 15, eccentricity = 0.9, separation = 80}\n" +
                       galaxy + galaxy),
      15, 0.15 * 15);
}

TEST(OrbitOfGalaxies, AGalaxyOfTracersIsATestParticle) {
  const Scene scene = io::parse_scene(
      "orbit = {pericentre = 500, eccentricity = 0}\n"
      "[[galaxy]]\nbulge.mass = 1e11\n[[galaxy]]\ntracers.share = 1",
      "");
  EXPECT_NEAR(models::place_galaxies(scene)[1].velocity.y, std::sqrt(scene.gravity() * 1e11 / 500), 1e-3);
}

}  // namespace
}  // namespace sombrero::test
