#include "sombrero/models/generate.h"

#include <omp.h>

#include "models/galaxy_field.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/structure.h"
#include "sombrero/io/scene_file.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

TEST(GalaxyField, MatchesAnalyticRotationCurves) {
  const auto speed = [](const char* text, double radius) {
    const Scene scene = io::parse_scene(std::string("units = 'n-body'\nsoftening = 0\n") + text, "");
    return models::GalaxyField(scene.galaxies[0], scene).circular_speed(radius);
  };
  for (const double r : {0.5, 2.0, 4.0}) {
    const double y = r / 2;
    const double freeman = y * std::sqrt(2 * (std::cyl_bessel_i(0, y) * std::cyl_bessel_k(0, y) -
                                              std::cyl_bessel_i(1, y) * std::cyl_bessel_k(1, y)));
    EXPECT_NEAR(speed("dimensions = 2\ngalaxy.disc = {mass = 1, scale_length = 1}", r) / freeman, 1, 0.005);
    EXPECT_NEAR(speed("galaxy.bulge = {mass = 1, cutoff = 3000}", r) / (std::sqrt(r) / (1 + r)), 1, 0.005);
    // Under a 1/r force a ring acts as a point, so only the enclosed mass counts.
    EXPECT_NEAR(speed("dimensions = 2\npower = 1\ngalaxy.disc = {mass = 1, scale_length = 1}", r),
                std::sqrt(1 - (1 + r) * std::exp(-r)), 0.005);
    EXPECT_NEAR(speed("galaxy.tracers.share = 1\ngalaxy.halo = {mode = 'rigid', profile = 'logarithmic', "
                      "speed = 3, radius = 2}",
                      r),
                3 * r / std::hypot(r, 2), 0.02);
  }
}

/// Runs for about two orbits at the half-mass radius.
class Equilibrium : public testing::TestWithParam<const char*> {};

TEST_P(Equilibrium, HoldsItsShape) {
  const Scene scene = io::parse_scene(std::string("units = 'n-body'\nparticles = 5000\nmethod = "
                                                  "'direct'\ndevice = 'cpu'\nsoftening = 0.12\ndt = 0.06\n") +
                                          GetParam(),
                                      "");
  Simulation simulation(scene, generate(scene));
  EXPECT_NEAR(diagnose(simulation).virial_ratio, 1, 0.06);
  const Snapshot start = simulation.snapshot();
  for (int step = 0; step < (scene.power == 2 ? 200 : 70); ++step) simulation.step();
  const Snapshot end = simulation.snapshot();
  const GalaxyStructure before(scene, start);
  const GalaxyStructure after(scene, end);
  for (const Component part : {Component::disc, Component::bulge, Component::halo}) {
    EXPECT_NEAR(after.half_mass_radius(part), before.half_mass_radius(part),
                0.08 * before.half_mass_radius(part))
        << name_of(part);
  }
  EXPECT_NEAR(after.disc_thickness(), before.disc_thickness(), 0.15 * before.disc_thickness());
}

INSTANTIATE_TEST_SUITE_P(
    Galaxies, Equilibrium,
    testing::Values(
        "galaxy.bulge = {mass = 1, radius = 0.5}",
        "galaxy.bulge = {mass = 1, profile = 'sersic', sersic_index = 2, axis_ratio = 0.5, rotation = "
        "0.5}\ngalaxy.black_hole.mass = 0.02",
        "galaxy.disc = {mass = 0.3, scale_length = 0.7, height = 0.2, toomre_q = 2}\ngalaxy.halo = {mode = "
        "'rigid', mass = 6, radius = 1.5, cutoff = 6}",
        "galaxy.halo = {mass = 3, radius = 0.7, cutoff = 4}",
        "dimensions = 2\n[galaxy]\ndisc = {mass = 0.3, scale_length = 0.7, toomre_q = 2}\nbulge = {mass = 1, "
        "profile = 'plummer', share = 1}",
        "power = 1\ngalaxy.bulge = {mass = 1, profile = 'plummer', cutoff = 8}",
        "power = 2.5\ndimensions = 2\ngalaxy.bulge = {mass = 1, profile = 'plummer', cutoff = 8}"));

TEST(Generate, DependsOnTheSeedAloneAndNotOnThreads) {
  const int threads = omp_get_max_threads();
  for (const char* name : {"sombrero-3d", "cosmic-web"}) {
    Scene scene = preset(name, 3001);
    omp_set_num_threads(1);
    const Particles alone = generate(scene).particles;
    omp_set_num_threads(3);
    const Particles together = generate(scene).particles;
    EXPECT_TRUE(alone.position == together.position && alone.velocity == together.velocity);
    ++scene.seed;
    EXPECT_FALSE(alone.position == generate(scene).particles.position);
  }
  omp_set_num_threads(threads);
}

TEST(Generate, PlacesAPairOnItsKeplerOrbit) {
  Scene scene = io::parse_scene(
      "units = 'n-body'\nsoftening = 0\ndt = 0.005\nmethod = 'direct'\norbit = {pericentre = 2, eccentricity "
      "= 1, separation = 9}\n"
      "[[galaxy]]\nblack_hole.mass = 3\n[[galaxy]]\nblack_hole.mass = 1",
      "");
  Simulation simulation(scene, generate(scene));
  EXPECT_NEAR(diagnose(simulation).energy(), 0, 1e-6);
  EXPECT_LT(glm::length(diagnose(simulation).momentum), 1e-6);
  double closest = HUGE_VAL;
  for (int step = 0; step < 2000; ++step) {
    simulation.step();
    const Particles now = simulation.snapshot().particles;
    closest = std::min(closest, glm::distance(now.position[0], now.position[1]));
  }
  EXPECT_NEAR(closest, 2, 1e-3);
}

TEST(Generate, TiltsAndReversesTheSpin) {
  Scene scene = io::parse_scene(
      "particles = 4000\n[galaxy]\ninclination = 30\nnode = 90\ndisc = {mass = 5e10, retrograde = true}", "");
  const Vec3 spin = glm::normalize(totals_of(generate(scene).particles).angular_momentum);
  EXPECT_LT(glm::distance(spin, Vec3(-0.5, 0, -std::sqrt(0.75))), 0.02);
}

TEST(Generate, ImpossibleParametersAreNamed) {
  for (const auto& refused : std::vector<std::pair<std::string, std::string>>{
           {"", "no particles"},
           {"galaxy.disc = {mass = 1, share = 0}", "galaxy.1.disc.share"},
           {"galaxy.disc = {mass = 1, height = 30}", "galaxy.1.disc.height"},
           {"galaxy.halo = {speed = 200}", "galaxy.1.halo.speed"},
           {"galaxy.tracers = {share = 1, inner_radius = 20}", "galaxy.1.tracers.inner_radius"},
           {"particles = 1\n[galaxy]\ndisc.mass = 1\nbulge.mass = 1", "at least 2"},
           {"orbit.pericentre = 1\ngalaxy.disc.mass = 1", "two galaxies"},
           {"orbit = {pericentre = 5, separation = 1}\n[[galaxy]]\ndisc.mass = 1\n[[galaxy]]",
            "orbit.separation"}}) {
    EXPECT_THAT([&] { generate(io::parse_scene(refused.first, "")); }, throws_input_error(refused.second));
  }
  EXPECT_THAT([] { require_memory_for(std::uint64_t{1} << 45); }, throws_input_error("GiB of memory"));
}

TEST(Presets, EachIsCompleteAndStartsWithoutWarnings) {
  for (const std::string& name : io::preset_names()) {
    SCOPED_TRACE(name);
    const Scene scene = preset(name, 3001);
    // A cosmological scene is a cubic lattice, and its step and softening are fitted.
    const bool is_universe = scene.cosmology.has_spectrum();
    // A star cluster has no softening, and its mass decides the number of its stars.
    const bool is_cluster = name == "open-cluster";
    // A softening would apply to real black holes too, and a sprayed stream attracts nothing.
    const bool needs_softening = !is_cluster && name != "black-holes" && name != "sagittarius";
    EXPECT_TRUE(!scene.description.empty() &&
                (is_universe || (scene.dt && (scene.softening || !needs_softening))));
    Scene exact = scene;
    exact.method = Method::direct;
    Simulation simulation(exact, generate(scene));
    EXPECT_TRUE(is_cluster ||
                simulation.size() ==
                    (name == "figure-eight" || name == "pythagorean" ? 3U : (is_universe ? 2744U : 3001U)))
        << simulation.size();
    EXPECT_THAT(simulation.warnings(), testing::IsEmpty());
    EXPECT_TRUE(std::isfinite(diagnose(simulation).energy()));
  }
}

TEST(Presets, RotateAtTheObservedSpeeds) {
  for (const auto& [name, radius] :
       {std::pair("sombrero-3d", 11.5), {"sombrero-2d", 11.5}, {"milky-way", 8.29}}) {
    const Scene scene = preset(name, 20'000);
    const Snapshot start = generate(scene);
    double speed2 = 0;
    for (const auto& [part, speeds] : GalaxyStructure(scene, start).rotation_curves({radius}))
      speed2 += speeds[0] * std::abs(speeds[0]);
    EXPECT_NEAR(std::sqrt(speed2) / scene.galaxies[0].observed_speed, 1, 0.03) << name;
  }
}

}  // namespace
}  // namespace sombrero::test
