#include <numeric>

#include "models/linear_spectrum.h"
#include "scene/expansion.h"
#include "sombrero/core/random.h"
#include "sombrero/engine/cosmic_structure.h"
#include "sombrero/engine/loading.h"
#include "sombrero/models/generate.h"
#include "support/process.h"
#include "support/universes.h"

namespace sombrero::test {
namespace {

TEST(Spectrum, IsEisensteinAndHus) {
  const models::LinearSpectrum power(preset("lcdm", 8).cosmology, {});
  EXPECT_NEAR(power.sigma(8), 0.9, 1e-9);
  // From Colossus (Diemer 2018), for the same cosmology.
  for (const auto& [k, known] : std::vector<std::pair<double, double>>{{0.003, 12403},
                                                                       {0.02, 28916},
                                                                       {0.07, 11808},
                                                                       {0.1, 6902.5},
                                                                       {0.3, 1071.7},
                                                                       {1.0, 81.394},
                                                                       {10.0, 0.27552}})
    EXPECT_NEAR(power(k) / known, 1, 2e-3) << k;
}

TEST(Universe, HasItsSpectrumAndItsMass) {
  Scene scene = preset("lcdm", 32768);
  scene.cosmology.fixed_amplitudes = true;
  const Snapshot start = generate(scene);
  EXPECT_NEAR(totals_of(start.particles).mass / (0.308 * 2.77537e11 * std::pow(50, 3) / 0.678), 1, 1e-4);
  const PowerSpectrum spectrum = power_spectrum(scene, start);
  for (const PowerSpectrum::Band& band : spectrum.bands) {
    if (band.wavenumber > spectrum.nyquist / 2) break;
    EXPECT_NEAR(band.power / band.linear, 1, 0.03) << band.wavenumber;
  }
}

TEST(Universe, OneSeedGivesTheSameLargeScaleModesAtAnyCount) {
  const auto long_waves = [](std::int64_t count, std::int64_t seed) {
    Scene scene = preset("lcdm", count);
    scene.seed = seed;
    const Particles particles = generate(scene).particles;
    std::vector<Vec3> waves(3, Vec3(0));
    for (const Vec3& x : particles.position) {
      for (int axis = 0; axis < 3; ++axis) {
        const double phase = 2 * kPi * (x[axis] - x[(axis + 1) % 3]) / scene.periodic;
        waves[axis] += Vec3(std::cos(phase), std::sin(phase), 0) / static_cast<double>(particles.size());
      }
    }
    return waves;
  };
  const std::vector<Vec3> none(3, Vec3(0));
  EXPECT_LT(relative_rms_error(long_waves(1400, 1), long_waves(8000, 1), none), 0.03);
  EXPECT_GT(relative_rms_error(long_waves(8000, 2), long_waves(8000, 1), none), 0.5);
}

TEST(Universe, SecondOrderMatchesEvolvedFirstOrder) {
  // With only large-scale modes, a late start must match an early start that is evolved to the same time.
  const Scratch scratch;
  Scene scene = preset("lcdm", 4096);
  scene.method = Method::tree;
  scene.theta = 0.4;
  scene.cosmology.spectrum = scratch.write("p.txt", "k P\n0.01 1e4\n0.2 1e4\n0.21 1e-9\n9 1e-9\n");
  scene.cosmology.sigma8 = 1.2;
  Simulation early = start_simulation(scene);
  early.run_until(early.time_at_redshift(5));
  const std::vector<Vec3> followed = early.snapshot().particles.velocity;
  scene.cosmology.redshift = 5;
  const std::vector<Vec3> late = start_simulation(scene).snapshot().particles.velocity;
  scene.cosmology.sigma8 *= 1e-2;
  std::vector<Vec3> linear = start_simulation(scene).snapshot().particles.velocity;
  for (Vec3& v : linear) v *= 1e2;
  EXPECT_LT(relative_rms_error(late, followed, linear), 0.4);
}

TEST(Universe, GasTakesTheBaryonsShare) {
  Scene scene = preset("lcdm", 1024);
  scene.gas.model = GasModel::adiabatic;
  const Particles particles = generate(scene).particles;
  EXPECT_EQ(std::ranges::count(particles.component, Component::gas), 512);
  EXPECT_NEAR(512 * particles.mass.back() / mass_of_universe(scene), 0.0482 / 0.308, 1e-12);
}

TEST(Universe, RefusesInvalidSpectraAndContents) {
  const Scratch scratch;
  const auto with_table = [&](const std::string& text) {
    return [&scratch, text] {
      Scene scene = preset("lcdm", 512);
      scene.cosmology.spectrum = scratch.write("p.txt", text);
      start_simulation(scene);
    };
  };
  EXPECT_THAT(with_table("0.01 1\n0.1 -2\n"),
              throws_input_error("p.txt: its wavenumbers and powers must all be above 0"));
  EXPECT_THAT(with_table("0.01 1\n0.1 x\n"), throws_input_error("p.txt:2: a row must be"));
  EXPECT_THAT(with_table("1,1\r\n0.1,2\r\n"), throws_input_error("p.txt:2: the wavenumbers must rise"));
  EXPECT_THAT(with_table("0.2 1\n10 2"), throws_input_error("this box needs 0.126"));
  EXPECT_THAT(with_table(""), throws_input_error("two rows"));
  Scene scene = preset("lcdm", 512);
  scene.cosmology.omega_baryon = 0.4;
  EXPECT_THAT([&] { generate(scene); }, throws_input_error("omega_baryon"));
  scene.bodies.emplace_back();
  EXPECT_THAT([&] { generate(scene); }, throws_input_error("by itself"));
}

Particles scattered(std::size_t count) {
  Particles particles;
  particles.resize(count);
  Random random(3);
  std::ranges::fill(particles.mass, 2);
  for (Vec3& x : particles.position) x = {random.uniform(-1, 2), random.uniform(), random.uniform()};
  return particles;
}

TEST(BoxStructure, RandomPositionsHavePoissonShotNoise) {
  const PowerSpectrum spectrum = power_spectrum({.periodic = 1}, {scattered(5000)}, 32);
  EXPECT_NEAR(spectrum.shot_noise, 1.0 / 5000, 1e-12);
  for (const PowerSpectrum::Band& band : spectrum.bands) {
    EXPECT_NEAR(5000 * band.power, 1, 4 / std::sqrt(band.waves)) << band.wavenumber;
    EXPECT_TRUE(std::isnan(band.linear));
  }
  EXPECT_THAT([] { power_spectrum({}, {scattered(5)}); }, throws_input_error("periodic"));
}

TEST(BoxStructure, FriendsOfFriendsMatchesABruteForceSearch) {
  for (const auto& [count, link] : {std::pair(600, 0.8), {600, 0.4}, {5, 0.9}}) {
    const Particles particles = scattered(count);
    std::vector<int> group(count);
    std::iota(group.begin(), group.end(), 0);
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < i; ++j) {
        if (glm::length(nearest_image(particles.position[i] - particles.position[j], 1)) <
            link / std::cbrt(count))
          std::ranges::replace(group, int{group[i]}, int{group[j]});
      }
    }
    const HaloCatalogue found = find_halos({.periodic = 1}, particles, {link, 1});
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < i; ++j) ASSERT_EQ(found.halo_of[i] == found.halo_of[j], group[i] == group[j]);
    }
    EXPECT_EQ(found.halos[0].mass, 2 * std::ranges::count(found.halo_of, 0));
  }
}

TEST(BoxStructure, AHaloAcrossTheBoxCornerIsFoundAsOne) {
  Particles particles = scattered(1000);
  for (std::size_t i = 0; i < 100; ++i) {
    particles.position[i] = glm::fract(Vec3(0.001) + (i % 2 == 0 ? 0.002 : -0.002));
    particles.velocity[i] = {i % 2 == 0 ? 8 : 2, 0, 0};
  }
  const std::vector<FoundHalo> halos = find_halos({.periodic = 1}, particles).halos;
  ASSERT_EQ(halos.size(), 1);
  EXPECT_LT(glm::distance(halos[0].position, Vec3(0.001)), 1e-9);
  EXPECT_NEAR(halos[0].radius, 0.002 * std::sqrt(3), 1e-9);
  EXPECT_NEAR(halos[0].velocity.x, 5, 1e-9);
  EXPECT_NEAR(halos[0].dispersion, std::sqrt(3), 1e-9);
}

TEST(BoxStructure, ExpectsWatsonsMassFunction) {
  Scene scene = preset("lcdm", 8);
  scene.cosmology.redshift = 0;
  const MassBin bin = mass_function(
      scene, generate(scene), {{.mass = 1e13 / 0.678 / std::pow(10, 0.125), .particles = 1'000'000'000}})[0];
  EXPECT_NEAR(bin.expected * std::pow(1000 / 0.678, 3) / 0.0004638, 1, 0.02);  // Colossus's, at 1e13 Msun/h
}

}  // namespace
}  // namespace sombrero::test
