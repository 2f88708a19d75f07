#include "numerics/stellar_fits.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "sombrero/io/scene_file.h"
#include "support/particle_files.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// Some thirty stars of 3 to 60 solar masses, in a sphere so wide that they rarely meet.
Scene heavy_association(std::string_view top = "") {
  return io::parse_scene(
      fmt::format("{}\n[[galaxy]]\nstars = {{masses = 'kroupa', min_mass = 3, max_mass = 60}}\n"
                  "bulge = {{mass = 250, profile = 'plummer', radius = 0.02}}",
                  top),
      "");
}

/// A star whose lifetime has just ended, and a companion of half a solar mass, at apocentre.
Simulation dying_binary(double mass, double axis, double eccentricity) {
  Scene scene{.method = Method::direct, .dt = 1e-3, .mass_loss = true};
  assign(scene, "supernova_kick", "0");
  const double total = mass + 0.5, distance = axis * (1 + eccentricity);
  const double speed = std::sqrt(scene.gravity() * total * (1 - eccentricity) / distance);
  Snapshot start;
  start.particles.add(mass, {0.5 / total * distance, 0, 0}, {0, 0.5 / total * speed, 0});
  start.particles.add(0.5, {-mass / total * distance, 0, 0}, {0, -mass / total * speed, 0});
  start.particles.optional_columns["birth_time"] = {-1.02 * stellar::lifetime(mass), 0};
  return {scene, std::move(start)};
}

/// The axis, negative if it is unbound, and the eccentricity.
glm::dvec2 orbit_of_dying_binary(Simulation& simulation) {
  const Particles pair = simulation.snapshot().particles;
  const double mu = simulation.scene().gravity() * (pair.mass[0] + pair.mass[1]);
  const Vec3 x = pair.position[0] - pair.position[1], v = pair.velocity[0] - pair.velocity[1];
  return {1 / (2 / glm::length(x) - glm::dot(v, v) / mu),
          glm::length(glm::cross(v, glm::cross(x, v)) / mu - glm::normalize(x))};
}

TEST(MassLoss, StarsBecomeTheirRemnantsOnTimeWhateverTheStep) {
  Simulation simulation = start_simulation(heavy_association("dt = 20"));
  ASSERT_EQ(simulation.scene().mass_loss, true);
  const Particles born = simulation.snapshot().particles;
  for (const double age : {20, 100}) {
    simulation.run_until(age);
    const Particles now = simulation.snapshot().particles;
    for (std::size_t i = 0; i < now.size(); ++i) {
      const double life = stellar::lifetime(born.mass[i]);
      if (life < age && life > age / 1.01) continue;
      EXPECT_EQ(now.mass[i], life < age ? stellar::remnant_mass(born.mass[i]) : born.mass[i]);
      EXPECT_EQ(now.optional_column("radius")[i] < 0.1 * born.optional_column("radius")[i], life < age);
      // A neutron star has flown from the cluster since its death.
      if (now.mass[i] != stellar::kNeutronStarMass || life > age / 2) continue;
      EXPECT_NEAR(glm::length(now.position[i]) / glm::length(now.velocity[i]) / 1.0227e-3, age - life,
                  0.02 * life + 0.5);
    }
    EXPECT_LT(totals_of(now).mass, 220);
  }
}

TEST(MassLoss, AgesCountFromTheStartWhateverTheClockReads) {
  for (const std::string_view clock : {"start_time = 500", "age = 40"}) {
    Simulation simulation = start_simulation(heavy_association(clock));
    EXPECT_NE(simulation.time(), 0);
    EXPECT_EQ(simulation.snapshot().particles.optional_column("birth_time")[0], simulation.time()) << clock;
  }
}

TEST(MassLoss, TheLostEnergyIsCountedAsWork) {
  for (const std::string_view options :
       {"supernova_kick = 0", "supernova_kick = 1", "field = [3, 0, 0]\nsupernova_kick = 0",
        "potential={kind='plummer', mass=1e3, radius=0.1, position=[0.05, 0, 0]}\nsupernova_kick=0",
        "integrator = 'leapfrog'\nmethod = 'direct'\nsoftening = 0.005\ndt = 0.1\nsupernova_kick = 0"}) {
    Simulation simulation = start_simulation(heavy_association(options));
    const Energies start = measure_energies(simulation);
    simulation.run_until(100);
    const Energies end = measure_energies(simulation);
    EXPECT_GT(std::abs(end.work), 0.1 * start.kinetic) << options;
    EXPECT_NEAR(end.conserved(), start.conserved(), 1e-4 * start.kinetic) << options;
  }
}

TEST(MassLoss, AWindWidensABinaryAndASupernovaBreaksIt) {
  constexpr double kAxis = 5e-7;  // 100 au
  Simulation gentle = dying_binary(5, kAxis, 0.6), violent = dying_binary(20, kAxis, 0.1);
  const double energy = measure_energies(gentle).conserved();
  gentle.step();
  violent.step();
  EXPECT_NEAR(orbit_of_dying_binary(gentle).x / kAxis, 5.5 / (0.865 + 0.5), 1e-3);
  EXPECT_NEAR(orbit_of_dying_binary(gentle).y, 0.6, 1e-3);
  EXPECT_LT(glm::length(totals_of(gentle.snapshot().particles).momentum), 1e-9);
  EXPECT_NEAR(measure_energies(gentle).conserved() / energy, 1, 1e-4);
  EXPECT_LT(orbit_of_dying_binary(violent).x, 0);
}

TEST(MassLoss, KicksHaveTheStatedDispersion) {
  Scene scene = heavy_association("dt = 20\nG = 0");
  scene.galaxies[0].stars = {.masses = StellarMasses::kroupa, .min_mass = 20, .max_mass = 21};
  scene.galaxies[0].bulge.mass = 4000;
  Simulation simulation = start_simulation(scene);
  simulation.step();
  const Totals totals = totals_of(simulation.snapshot().particles);
  EXPECT_NEAR(std::sqrt(2 * totals.kinetic_energy / totals.mass / 3), 265, 25);
}

TEST(MassLoss, ResumesExactlyAndGoesOnFromATable) {
  Simulation run = start_simulation(heavy_association("dt = 5"));
  run.run_until(15);
  const Scratch scratch;
  for (const char* name : {"run.hdf5", "stars.csv"}) save_run(scratch.path(name), run, {});
  Simulation resumed = start_simulation(open_source(scratch.path("run.hdf5")));
  Simulation reread = start_simulation(open_source(scratch.path("stars.csv")));
  Source fewer = open_source(scratch.path("stars.csv"));
  fewer.scene.particles = 10;
  EXPECT_THAT([&] { start_simulation(fewer); }, throws_input_error("set mass_loss to false"));
  const std::vector<double> before = run.snapshot().particles.mass;
  for (Simulation* const one : {&run, &resumed, &reread}) one->run_until(60);
  const Particles expected = run.snapshot().particles;
  EXPECT_NE(expected.mass, before);
  EXPECT_TRUE(are_identical(resumed.snapshot().particles, expected));
  EXPECT_EQ(resumed.work(), run.work());
  EXPECT_THAT(reread.snapshot().particles.mass, testing::Pointwise(testing::DoubleNear(1e-9), expected.mass));
}

TEST(MassLoss, IsOffWhenAskedAndForOtherParticles) {
  Simulation kept = start_simulation(heavy_association("mass_loss = false"));
  const std::vector<double> masses = kept.snapshot().particles.mass;
  kept.run_until(30);
  EXPECT_EQ(kept.snapshot().particles.mass, masses);
  EXPECT_FALSE(start_simulation(heavy_association("units = 'n-body'\nparticles = 30")).scene().mass_loss);
  Scene smooth = heavy_association("mass_loss = true\nparticles = 30");
  smooth.galaxies[0].stars = {};
  EXPECT_THAT(start_simulation(smooth).warnings(),
              testing::Contains(testing::HasSubstr("mass_loss does nothing")));
}

TEST(MassLoss, RefusesWhatItCannotRunWithByName) {
  for (const auto& refused : std::vector<std::pair<std::string, std::string>>{
           {"backwards = true", "mass_loss cannot run backwards"},
           {"units = 'n-body'\nparticles = 30\nmass_loss = true", "mass_loss cannot run in n-body units"},
           {"device = 'gpu'\nintegrator = 'leapfrog'", "mass_loss cannot run on the GPU"},
           {"gas.model = 'galactic'", "mass_loss cannot run with galactic gas"},
           {"gas = {model = 'adiabatic', ageing = true}", "mass_loss cannot run with gas.ageing"}}) {
    EXPECT_THAT([&] { start_simulation(heavy_association(refused.first)); },
                throws_input_error(refused.second));
  }
}

}  // namespace
}  // namespace sombrero::test
