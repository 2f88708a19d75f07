#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/structure.h"
#include "sombrero/io/scene_file.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

Simulation sinking_body(double radius, std::string_view options = "") {
  return start_simulation(
      io::parse_scene(fmt::format("{}\nfriction = true\ncoulomb_logarithm = 3\npotential.kind = 'mw2014'\n"
                                  "[[body]]\nmass = 1e10\nposition = [{}, 0, 0]\nvelocity = [0, 190, 0]",
                                  options, radius),
                      ""));
}

// galpy's ChandrasekharDynamicalFrictionForce gives 5.42 kpc.
TEST(Friction, InADiscsPlaneIsGalpys) {
  Simulation simulation = sinking_body(30);
  simulation.run_until(400);
  EXPECT_NEAR(glm::length(simulation.snapshot().particles.position[0]), 5.42, 0.3);
}

TEST(Friction, LeavesASunkBodyAtTheCentre) {
  for (const std::string_view options : {"", "softening = 0.1\ndt = 0.2"}) {
    Simulation simulation = sinking_body(0.02, options);
    simulation.run_until(30);
    const Particles end = simulation.snapshot().particles;
    EXPECT_LT(glm::length(end.position[0]), 0.1) << options;
    EXPECT_LT(glm::length(end.velocity[0]), 10) << options;
  }
}

TEST(Friction, BackwardsRetracesTheOrbit) {
  Simulation simulation = sinking_body(30);
  simulation.run_until(250);
  Scene scene = simulation.scene();
  scene.backwards = true;
  simulation.reconfigure(scene);
  simulation.run_until(0);
  EXPECT_LT(glm::distance(simulation.snapshot().particles.position[0], {30, 0, 0}), 0.05);
}

using FrictionByDefault = OnEachDevice;
SOMBRERO_ON_EACH_DEVICE(FrictionByDefault);

constexpr std::string_view kRigidGalaxy =
    "[[galaxy]]\nblack_hole.mass = 1\nhalo = {mode = 'rigid', mass = 5e11, radius = 12, cutoff = 60}\n";

Simulation encounter_with(std::string_view second, Device device, std::string_view orbit) {
  return start_simulation(io::parse_scene(
      fmt::format(
          "particles = 150\nmethod = 'direct'\ndevice = '{}'\ndt = 3\nstepping = 'fixed'\nsoftening = 1\n"
          "orbit = {{{}}}\n{}{}",
          name_of(device), orbit, kRigidGalaxy, second),
      ""));
}

// Live halos stay within 5 kpc from 730 Myr on.
TEST_P(FrictionByDefault, MergesRigidHalosAboutWhenLiveOnesDo) {
  Simulation simulation = encounter_with(kRigidGalaxy, GetParam(), "pericentre = 10, eccentricity = 0.9");
  const double start = measure_energies(simulation).conserved();
  double last_apart = 0;
  simulation.run_until(1000, [&] {
    const std::vector<RigidHalo> halos = simulation.snapshot().halos;
    if (glm::distance(halos[0].position, halos[1].position) > 5) last_apart = simulation.time();
  });
  EXPECT_NEAR(last_apart, 730, 250);
  const Energies end = measure_energies(simulation);
  EXPECT_NEAR(end.conserved(), start, 0.02 * std::abs(end.work));
}

TEST_P(FrictionByDefault, SinksALiveSatelliteInARigidHalo) {
  Simulation simulation = encounter_with("[[galaxy]]\nbulge = {mass = 3e10, profile = 'plummer', radius = 2}",
                                         GetParam(), "pericentre = 30, eccentricity = 0");
  const Diagnostics start = diagnose(simulation);
  simulation.run_until(400);
  const Diagnostics end = diagnose(simulation);
  const Snapshot now = simulation.snapshot();
  EXPECT_LT(glm::distance(GalaxyStructure(simulation.scene(), now, 1).centre(), now.halos[0].position), 22);
  EXPECT_LT(glm::distance(end.momentum, start.momentum), 1e-4 * 3e10 * 200);
  EXPECT_NEAR(end.energy() - end.work, start.energy(), 0.03 * std::abs(end.work));
}

// With steps this short, the GPU's friction comes from extrapolated surveys.
TEST(FrictionWithGpu, AgreesWithTheCpus) {
  const std::string_view live = "[[galaxy]]\nbulge = {mass = 3e10, profile = 'plummer', radius = 2}";
  for (const auto& [second, tolerance] : {std::pair(kRigidGalaxy, 1e-3), {live, 0.02}}) {
    std::vector<double> work;
    for (const Device device : {Device::cpu, Device::gpu}) {
      Simulation simulation = encounter_with(second, device, "pericentre = 30, eccentricity = 0.2");
      simulation.run_until(120);
      work.push_back(simulation.work());
    }
    EXPECT_NEAR(work[1] / work[0], 1, tolerance);
  }
}

}  // namespace
}  // namespace sombrero::test
