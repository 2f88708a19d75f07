// Arms and bars, measured by the Fourier transform over azimuth and log radius.

#include <complex>
#include <glm/trigonometric.hpp>

#include "models/galaxy_model.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// The mean of exp(i m (phi + winding ln R)) over one component, between two radii.
std::complex<double> harmonic_of(const Particles& particles, Component component, glm::dvec2 radii, int m,
                                 double winding = 0) {
  std::complex<double> sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const Vec3& x = particles.position[i];
    const double radius = std::hypot(x.x, x.y);
    if (particles.component[i] != component || radius < radii[0] || radius > radii[1]) continue;
    sum += std::polar(1.0, m * (std::atan2(x.y, x.x) + winding * std::log(radius)));
    ++count;
  }
  return sum / count;
}

struct Spiral {
  double amplitude = 0;
  double pitch = 0;  // in degrees; positive if it trails in an anticlockwise disc
};

/// The logarithmic spiral of m arms that fits best.
Spiral spiral_of(const Particles& particles, Component component, int m = 2, glm::dvec2 radii = {4, 12}) {
  Spiral best;
  for (int step = -150; step <= 150; ++step) {
    const double winding = 0.1 * step;
    const double amplitude = std::abs(harmonic_of(particles, component, radii, m, winding));
    if (amplitude > best.amplitude) best = {amplitude, glm::degrees(std::atan(1 / winding))};
  }
  return best;
}

Scene spiral_scene(int dimensions, int particles) {
  Scene scene = io::parse_scene(
      "method = 'direct'\ndevice = 'cpu'\ndt = 2.5\nsoftening = 0.5\n[galaxy]\n"
      "arms = {strength = 1.2, pitch = 20}\n"
      "disc = {mass = 8e9, scale_length = 3.2, toomre_q = 4}\n"
      "bulge = {mass = 2e9, profile = 'plummer', cutoff = 5, share = 0.1}\n"
      "halo = {mode = 'rigid', profile = 'logarithmic', speed = 230, radius = 5}\n"
      "dust = {mass = 1e7, radius = 5, width = 4, share = 1}",
      "");
  scene.dimensions = dimensions;
  scene.particles = particles;
  return scene;
}

Particles after_500_myr(const Scene& scene) {
  Simulation simulation(scene, generate(scene));
  while (simulation.time() < 500) simulation.step();
  return simulation.snapshot().particles;
}

class DensityWaveIn : public testing::TestWithParam<int> {};

TEST_P(DensityWaveIn, ArmsTrailWithTheirCountAndPitch) {
  for (const int count : {2, 3, 4}) {
    for (const bool retrograde : {false, true}) {
      SCOPED_TRACE(testing::Message() << count << " arms, retrograde " << retrograde);
      Scene scene = spiral_scene(GetParam(), 6000);
      scene.galaxies[0].arms.count = count;
      scene.galaxies[0].disc.retrograde = retrograde;
      const Particles particles = generate(scene).particles;
      const Spiral arms = spiral_of(particles, Component::dust, count);
      EXPECT_GT(arms.amplitude, 0.4);
      EXPECT_NEAR(arms.pitch, totals_of(particles).angular_momentum.z > 0 ? 20 : -20, 2);
      EXPECT_LT(spiral_of(particles, Component::dust, count - 1).amplitude, arms.amplitude / 3);
    }
  }
}

// In this time the stars at 4 kpc gain a turn and a half on those at 12, which would wind material arms to a
// pitch of 5 degrees.
TEST_P(DensityWaveIn, ArmsLast) {
  const Particles end = after_500_myr(spiral_scene(GetParam(), 3000));
  for (const Component component : {Component::disc, Component::dust}) {
    const Spiral arms = spiral_of(end, component);
    EXPECT_GT(arms.amplitude, 0.35) << name_of(component);
    EXPECT_NEAR(arms.pitch, 20, 5) << name_of(component);
  }
}

TEST_P(DensityWaveIn, ABarLiesAlongTheNodeAndLasts) {
  Scene scene = spiral_scene(GetParam(), 3000);
  Galaxy& galaxy = scene.galaxies[0];
  galaxy.arms.strength = 0;
  galaxy.bar = {.length = 6, .axis_ratio = 0.3};
  galaxy.node = 30;
  const Particles start = generate(scene).particles;
  const std::complex<double> bar = harmonic_of(start, Component::disc, {1, 5}, 2);
  EXPECT_GT(std::abs(bar), 0.3);
  EXPECT_NEAR(glm::degrees(std::arg(bar)) / 2, 30, 8);
  EXPECT_LT(std::abs(harmonic_of(start, Component::dust, {10, 20}, 2)), 0.15);
  EXPECT_GT(std::abs(harmonic_of(after_500_myr(scene), Component::disc, {1, 5}, 2)), 0.3);
}

INSTANTIATE_TEST_SUITE_P(Dimensions, DensityWaveIn, testing::Values(2, 3));

TEST(DensityWave, IsBroaderInWarmStarsThanInColdDust) {
  Scene scene = spiral_scene(2, 20'000);
  scene.galaxies[0].disc.toomre_q = 8;
  const Particles particles = generate(scene).particles;
  // A narrow arm has strong higher harmonics.
  const auto higher_harmonic = [&](Component component) {
    return spiral_of(particles, component, 6).amplitude;
  };
  EXPECT_GT(higher_harmonic(Component::dust), 2 * higher_harmonic(Component::disc));
}

TEST(DensityWave, PutsDustOnABarsLeadingEdges) {
  Scene scene = spiral_scene(2, 20'000);
  scene.galaxies[0].bar = {.length = 8, .axis_ratio = 0.3};
  const Particles particles = generate(scene).particles;
  const auto direction = [&](Component component) {
    return glm::degrees(std::arg(harmonic_of(particles, component, {2, 5}, 2))) / 2;
  };
  EXPECT_NEAR(direction(Component::disc), 0, 5);
  EXPECT_GT(direction(Component::dust), 15);
}

// The epicycle theory is exact around a point mass, so the only error is from the potential's table.
TEST(DensityWave, KeepsEachEnergyAroundAPointMass) {
  Scene scene = io::parse_scene(
      "units = 'n-body'\ndimensions = 2\nparticles = 501\nsoftening = 0\n[galaxy]\nblack_hole.mass = 1\n"
      "dust = {mass = 1e-9, radius = 5, width = 1}",
      "");
  const Particles round = generate(scene).particles;
  scene.galaxies[0].bar = {.length = 10, .axis_ratio = 0.3};
  const Particles barred = generate(scene).particles;
  const auto energy = [](const Particles& particles, std::size_t i) {
    return glm::dot(particles.velocity[i], particles.velocity[i]) / 2 -
           1 / glm::length(particles.position[i]);
  };
  EXPECT_GT(std::abs(harmonic_of(barred, Component::dust, {6, 10}, 2)), 0.5);
  for (std::size_t i = 1; i < round.size(); ++i) EXPECT_NEAR(energy(barred, i) / energy(round, i), 1, 0.01);
}

TEST(DensityWave, MovesOnlyTheDiscAndDustAndOnlyWhenAskedFor) {
  Scene scene = spiral_scene(2, 500);
  const Particles with_arms = generate(scene).particles;
  scene.galaxies[0].arms = {};
  const Particles plain = generate(scene).particles;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    if (plain.component[i] == Component::bulge) {
      EXPECT_EQ(with_arms.position[i], plain.position[i]);
    }
  }
  scene.galaxies[0].arms = {.strength = 0, .count = 5, .pitch = 30};
  scene.galaxies[0].bar.axis_ratio = 0.2;
  const Particles unasked = generate(scene).particles;
  EXPECT_TRUE(unasked.position == plain.position && unasked.velocity == plain.velocity);
}

TEST(DensityWave, GalaxiesShareAModelOnlyIfTheirPatternsMatch) {
  Scene scene = spiral_scene(2, 500);
  scene.galaxies.resize(4, scene.galaxies[0]);
  assign(scene, "galaxy.2.arms.pitch", "12");
  assign(scene, "galaxy.3.disc.retrograde", "true");
  assign(scene, "galaxy.4.bar.length", "4");
  using Group = std::vector<std::size_t>;
  EXPECT_THAT(models::equivalent_galaxies(scene), testing::ElementsAre(Group{0, 2}, Group{1}, Group{3}));
  EXPECT_TRUE(io::parse_scene(io::scene_to_toml(scene), "").galaxies == scene.galaxies);
}

TEST(DensityWave, StaysFiniteAtTheEndsOfItsRangesUnderAnyForceLaw) {
  for (const double power : {0.5, 2.0, 3.0}) {
    Scene scene = spiral_scene(2, 2000);
    scene.power = power;
    scene.galaxies[0].black_hole_mass = 1e11;
    scene.galaxies[0].arms = {.strength = 2, .count = 2, .pitch = 45};
    scene.galaxies[0].bar = {.length = 3, .axis_ratio = 0.2};
    EXPECT_TRUE(std::isfinite(totals_of(generate(scene).particles).kinetic_energy)) << power;
  }
}

TEST(Presets, SpiralsOpenWithTrailingArmsInTheirDust) {
  for (const char* name : {"milky-way", "barred-spiral", "whirlpool", "sombrero-2d"}) {
    const Spiral arms = spiral_of(generate(preset(name, 10'000)).particles, Component::dust, 2, {7, 15});
    EXPECT_GT(arms.amplitude, 0.3) << name;
    EXPECT_GT(arms.pitch, 5) << name;
  }
}

}  // namespace
}  // namespace sombrero::test
