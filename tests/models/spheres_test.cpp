// King models, anisotropy, spin, virial masses, and orbits in the true potential.

#include "models/king.h"
#include "models/population.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/structure.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

Scene sphere_of(const std::string& text, int particles = 60'000) {
  return io::parse_scene(fmt::format("units = 'n-body'\ndevice = 'cpu'\nmethod = 'tree'\ndt = "
                                     "0.05\nsoftening = 0.01\nparticles = {}\n{}",
                                     particles, text),
                         "");
}

// King (1966), table II.
TEST(KingSphere, HasThePublishedConcentrations) {
  for (const auto& [depth, concentration] : {std::pair(3.0, 0.672), {6, 1.255}, {9, 2.119}, {12, 2.739}})
    EXPECT_NEAR(std::log10(models::KingSphere(depth).tidal_radius()), concentration, 0.002);
}

TEST(Spheres, StartInEquilibrium) {
  for (const char* text :
       {"galaxy.bulge = {mass = 1, profile = 'king', king_w0 = 3}",
        "galaxy.bulge = {mass = 1, profile = 'king', king_w0 = 8, radius = 0.2}",
        "galaxy.bulge = {mass = 1, anisotropy = 0.4}",
        "galaxy.bulge = {mass = 1, profile = 'plummer', anisotropy = -0.5, anisotropy_radius = 2}",
        "softenings.halo = 1\ngalaxy = {bulge.mass = 1, halo = {mass = 3, radius = 0.5}}",
        "potential = {kind = 'hernquist', mass = 20, radius = 3}\ngalaxy.bulge.mass = 1"}) {
    Simulation simulation = start_simulation(sphere_of(text, 16'000));
    EXPECT_NEAR(diagnose(simulation).virial_ratio, 1, 0.035) << text;
  }
}

TEST(Spheres, HaveTheAnisotropyThatIsAskedFor) {
  for (const auto& [beta, radius] : {std::pair(0.4, 1e9), {-0.5, 1e9}, {0, 2}}) {
    const Scene scene = sphere_of(
        fmt::format("galaxy.bulge = {{mass = 1, anisotropy = {}, anisotropy_radius = {}}}", beta, radius));
    const Snapshot start = generate(scene);
    const std::vector<double> radii = {1, 3};
    const std::vector<GalaxyStructure::Shell> shells =
        GalaxyStructure(scene, start).profiles(radii).at(Component::bulge);
    for (std::size_t k = 0; k < radii.size(); ++k) {
      const double found = 1.5 * (1 - square(shells[k].dispersion / shells[k].radial_dispersion));
      EXPECT_NEAR(found, (square(radii[k]) + beta * square(radius)) / (square(radii[k]) + square(radius)),
                  0.09)
          << beta << " at " << radii[k];
    }
  }
}

// Hernquist (1990), equations 2 and 10.
TEST(Spheres, TheirMeasuredProfilesAreTheAnalyticOnes) {
  const Scene scene =
      sphere_of("galaxy = {position = [5, 0, 1], velocity = [0, 3, 0], bulge = {mass = 1, cutoff = 1000}}");
  const Snapshot start = generate(scene);
  const GalaxyStructure galaxy(scene, start);
  EXPECT_LT(glm::distance(galaxy.centre(), {5, 0, 1}), 0.01);
  EXPECT_LT(glm::distance(galaxy.velocity(), {0, 3, 0}), 0.01);
  EXPECT_NEAR(galaxy.bound_mass(), 1, 0.01);
  const GalaxyStructure::Shell shell = galaxy.profiles({1}).at(Component::bulge)[0];
  EXPECT_NEAR(shell.density * 16 * kPi, 1, 0.03);
  EXPECT_NEAR(shell.dispersion / std::sqrt((96 * std::log(2) - 131.0 / 2) / 12), 1, 0.03);
}

TEST(VirialHalo, HasTheAnalyticMassProfileAndTheRequestedSpin) {
  Scene scene = io::parse_scene(
      "particles = 100000\nsoftening = 0.1\ngalaxy.halo = {virial_mass = 1e12, concentration = 10, spin = "
      "-0.04}",
      "");
  const Particles particles = generate(scene).particles;
  const double virial_radius = 206.3;  // kpc, for h = 0.7
  EXPECT_NEAR(models::virial_radius(scene.galaxies[0].halo, scene), virial_radius, 0.05);
  const auto within = [&](double radius) {
    glm::dvec2 sum(0);
    for (std::size_t i = 0; i < particles.size(); ++i) {
      if (glm::length(particles.position[i]) < radius)
        sum += particles.mass[i] * glm::dvec2(1, glm::cross(particles.position[i], particles.velocity[i]).z);
    }
    return sum;
  };
  const auto nfw = [](double x) { return std::log1p(x) - x / (1 + x); };
  for (const double x : {0.5, 1.0, 5.0, 10.0})
    EXPECT_NEAR(within(x * virial_radius / 10).x / (1e12 * nfw(x) / nfw(10)), 1, 0.01) << x;
  EXPECT_NEAR(within(virial_radius).y / (1e12 * std::sqrt(2 * scene.gravity() * 1e12 * virial_radius)), -0.04,
              0.004);
}

TEST(Spheres, ImpossibleOnesAreRefusedByName) {
  for (const auto& [text, cause] :
       {std::pair("galaxy.bulge = {mass = 1, profile = 'plummer', anisotropy = 0.5}",
                  "galaxy.1.bulge.anisotropy: no equilibrium"),
        {"dimensions = 2\ngalaxy.halo = {mass = 1, anisotropy = 0.1}", "galaxy.1.halo.anisotropy"},
        {"galaxy.halo = {mass = 1, spin = 0.9}", "galaxy.1.halo.spin is 0.9"},
        {"galaxy.halo = {mass = 1, virial_mass = 1}", "both given"},
        {"galaxy.halo = {virial_mass = 1}", "galactic or gadget units"}}) {
    const Scene scene = sphere_of(text, 100);
    EXPECT_THAT([&] { generate(scene); }, throws_input_error(cause));
  }
}

TEST(ExtendedOrbit, HasTheRequestedTurningPointsInsideAHalo) {
  for (const double eccentricity : {0.0, 0.5, 1.2}) {
    Simulation simulation = start_simulation(
        io::parse_scene(fmt::format("method = 'direct'\ndevice = 'cpu'\ndt = 2\nsoftening = 0.5\norbit = "
                                    "{{pericentre = 30, eccentricity = {}, model = 'extended'}}\n"
                                    "[[galaxy]]\nblack_hole.mass = 1\nhalo = {{mode = 'rigid', mass = "
                                    "1e12}}\n[[galaxy]]\nblack_hole.mass = 1e10",
                                    eccentricity),
                        ""));
    double nearest = HUGE_VAL;
    double farthest = 0;
    simulation.run_until(2500, [&] {
      const Snapshot now = simulation.snapshot();
      const double distance = glm::distance(now.halos[0].position, now.particles.position[1]);
      nearest = std::min(nearest, distance);
      farthest = std::max(farthest, distance);
    });
    EXPECT_NEAR(nearest, 30, 0.2) << eccentricity;
    if (eccentricity < 1) {
      EXPECT_NEAR(farthest, 30 * (1 + eccentricity) / (1 - eccentricity), 0.3);
    }
  }
}

}  // namespace
}  // namespace sombrero::test
