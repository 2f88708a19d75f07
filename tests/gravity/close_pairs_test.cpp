// Blur at its default settings, in scenes where the pyramid alone is wrong.

#include "engine/fitting.h"
#include "sombrero/core/random.h"
#include "sombrero/engine/comparison.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

Particles scaled(Particles particles, double size, double mass = 1) {
  for (Vec3& x : particles.position) x *= size;
  for (double& m : particles.mass) m *= mass;
  return particles;
}

template <class PositionOf>
Particles make_particles(std::size_t count, PositionOf&& position_of) {
  Particles particles;
  Random random(5);
  for (std::size_t i = 0; i < count; ++i)
    particles.add(1 / static_cast<double>(count), position_of(i, random), Vec3(0));
  return particles;
}

Particles random_box(std::size_t count, int dimensions = 3) {
  return make_particles(count, [&](std::size_t, Random& random) {
    return Vec3{random.uniform(), random.uniform(), dimensions == 3 ? random.uniform() : 0};
  });
}

Particles rippled_lattice(std::size_t side, double ripple) {
  return make_particles(side * side * side, [&](std::size_t i, Random&) {
    const Vec3 x = (Vec3(i % side, i / side % side, i / side / side) + 0.5) / static_cast<double>(side);
    return x + ripple * Vec3(std::sin(2 * kPi * x.x + 1), std::sin(4 * kPi * x.y + 1),
                             std::sin(2 * kPi * x.z + 1));
  });
}

Particles beside_ball(Particles particles, std::size_t count, const Vec3& shift) {
  append(particles, plummer_ball(count, 30, 2), shift);
  return particles;
}

class ClosePairs : public OnEachDevice {
 protected:
  static Scene scene(double softening, int dimensions = 3) {
    return scene_with(Method::blur, GetParam(), softening, dimensions);
  }
  static Scene box(double softening, int dimensions = 3) {
    Scene result = scene(softening, dimensions);
    result.periodic = 1;
    return result;
  }
  static void expect_accurate(const Scene& given, const Particles& particles) {
    const Errors errors = errors_of(given, particles);
    EXPECT_LT(errors.median, 0.01);
    EXPECT_LT(errors.p99, 0.05);
  }
  static double potential_energy(const Scene& given, const Particles& particles) {
    Simulation simulation = simulate(given, particles);
    return diagnose(simulation).potential;
  }
};

TEST_P(ClosePairs, MakeAUniformBoxRightWhereThePyramidAloneIsNot) {
  for (const int dimensions : {2, 3}) expect_accurate(box(0.001, dimensions), random_box(6000, dimensions));
  Scene alone = box(0.001);
  alone.close_pairs = false;
  alone.grid = 16;
  EXPECT_GT(errors_of(alone, random_box(6000)).median, 0.2);
}

TEST_P(ClosePairs, ALatticeIsNotAliased) { expect_accurate(box(0.005), rippled_lattice(25, 0.003)); }

// In a cosmological run, five times this error appears in the power on the largest scale.
TEST_P(ClosePairs, TheLongestWaveOfABoxHasTheRightForce) {
  constexpr std::size_t kSide = 16;
  constexpr double kRipple = 0.002;
  const auto wave_at = [](std::size_t i) {
    return std::sin(2 * kPi * static_cast<double>(i % kSide) / kSide + 1);
  };
  const Particles particles = make_particles(kSide * kSide * kSide, [&](std::size_t i, Random&) {
    return (Vec3(i % kSide, i / kSide % kSide, i / kSide / kSide) + 0.3) / double{kSide} +
           Vec3(kRipple * wave_at(i), 0, 0);
  });
  const std::vector<glm::dvec4> forces = forces_on(box(0.001), particles);
  Scene direct = box(0.001);
  direct.method = Method::direct;
  direct.device = Device::cpu;
  const std::vector<glm::dvec4> exact = forces_on(direct, particles);
  glm::dvec2 amplitudes(0);
  for (std::size_t i = 0; i < forces.size(); ++i)
    amplitudes += wave_at(i) * glm::dvec2(forces[i].x, exact[i].x);
  EXPECT_NEAR(amplitudes.x / amplitudes.y, 1, 0.001);
}

TEST_P(ClosePairs, AreAccurateForEveryPowerWithNoSoftening) {
  for (const int dimensions : {2, 3}) {
    for (const double power : {0.5, 1.0, 2.0, 3.0}) {
      SCOPED_TRACE(fmt::format("{}D, power {}", dimensions, power));
      Scene given = scene(0, dimensions);
      given.power = power;
      expect_accurate(given, dimensions == 2 ? flat_disc(4000) : plummer_ball(3000));
    }
  }
}

TEST_P(ClosePairs, BinariesAreResolved) {
  Particles particles = plummer_ball(2500);
  append(particles, plummer_ball(2500), {2e-3, 1e-3, 0});
  for (const double softening : {0.0, 0.003}) expect_accurate(scene(softening), particles);
}

TEST_P(ClosePairs, ClumpsSmallerThanTheSofteningAreResolvedInASmoothHalo) {
  Particles particles = plummer_ball(8000);
  const Particles centres = plummer_ball(20, 5, 3);
  for (const Vec3& centre : centres.position)
    append(particles, scaled(plummer_ball(60, 5, 4), 0.02, 60.0 / 8000), centre);
  expect_accurate(scene(0.15), particles);
}

TEST_P(ClosePairs, AStreamAndASheetAreResolved) {
  const Particles stream = make_particles(4000, [](std::size_t, Random& random) {
    const double angle = random.uniform(0, 5);
    return Vec3(5 * std::cos(angle), 5 * std::sin(angle), 0.5 * angle) + 0.01 * random.direction(3);
  });
  expect_accurate(scene(0.002), beside_ball(stream, 1000, Vec3(0)));
  expect_accurate(scene(0.01), flat_disc(6000));
}

TEST_P(ClosePairs, ScalesMayBeAMillionApart) {
  expect_accurate(scene(0), beside_ball(scaled(plummer_ball(2500), 1e-6), 1500, Vec3(3)));
}

TEST_P(ClosePairs, CoincidentParticlesActAsOne) {
  constexpr std::size_t kCount = 300'000;  // too many to sum as pairs in any reasonable time
  const Particles particles =
      beside_ball(make_particles(kCount, [](std::size_t, Random&) { return Vec3(0); }), 500, {0.3, 0.2, 0.1});
  Particles merged = beside_ball(on_x_axis({0}, {1}), 500, {0.3, 0.2, 0.1});
  for (const double softening : {0.0, 0.01}) {
    const std::vector<glm::dvec4> forces = forces_on(scene(softening), particles);
    for (const std::size_t i : {0, 100, 500}) {
      const glm::dvec4 exact = exact_force(scene(softening), merged, i);
      const glm::dvec4 found = forces[i + kCount - 1];
      EXPECT_LT(glm::distance(Vec3(found), Vec3(exact)), 0.03 * glm::length(Vec3(exact)))
          << softening << " " << i;
      if (softening > 0) {
        EXPECT_NEAR(found.w / (exact.w - (i == 0 ? 1 / softening : 0)), 1, 0.005) << i;
      }
    }
  }
}

TEST_P(ClosePairs, EnergyIsRightBesideABodyOfAnyMass) {
  for (const bool periodic : {false, true}) {
    for (const double mass : {0.03, 30.0, 1e9}) {
      SCOPED_TRACE(fmt::format("periodic {}, mass {}", periodic, mass));
      Particles particles = periodic ? wrapped_clump(1500, 3) : plummer_ball(1500);
      particles.add(mass, {0.01, 0.02, 0.03}, Vec3(0));
      const Scene given = periodic ? box(0.002) : scene(0.05);
      Scene exact = given;
      exact.method = Method::direct;
      exact.device = Device::cpu;
      EXPECT_NEAR(potential_energy(given, particles) / potential_energy(exact, particles), 1, 0.005);
      if (mass < 1e9) expect_accurate(given, particles);
    }
  }
}

TEST_P(ClosePairs, AFewBodiesOfEqualMassAreRight) {
  for (const std::size_t count : {2, 17, 60}) {
    expect_accurate(scene(0), plummer_ball(count));
    expect_accurate(box(0), random_box(count));
  }
}

TEST_P(ClosePairs, ConserveMomentum) {
  const Particles particles = beside_ball(scaled(plummer_ball(2000), 0.05, 0.3), 6000, {2, 1, 0});
  const std::vector<glm::dvec4> forces = forces_on(scene(0.002), particles);
  glm::dvec4 sum(0);
  for (std::size_t i = 0; i < forces.size(); ++i)
    sum += particles.mass[i] * glm::dvec4(Vec3(forces[i]), glm::length(Vec3(forces[i])));
  EXPECT_LT(glm::length(Vec3(sum)), 1e-4 * sum.w);
}

TEST_P(ClosePairs, WarnWhenTooCostlyToSum) {
  Scene given = scene(1e-4, 2);
  given.grid = 32;
  given.refinement = 0;
  EXPECT_THAT(simulate(given, flat_disc(40'000)).warnings(),
              testing::Contains(testing::HasSubstr("raise refinement")));
}

SOMBRERO_ON_EACH_DEVICE(ClosePairs);

TEST(ClosePairsOnCpu, EveryPresetIsRightAtLowQualityAndAtItsOwnCount) {
  for (const std::string& name : io::preset_names()) {
    Scene scene = io::find_preset(name).value();
    for (const std::int64_t count : {std::int64_t{16'000}, scene.particles}) {
      // cosmic-web covers such a lattice, and is as slow to check.
      if (name == "lcdm" && count > 16'000) continue;
      scene.particles = count;
      const Measurement blur =
          compare_methods(scene, generate(scene).particles, {{{Method::blur, Device::cpu}}})[0];
      EXPECT_LT(blur.error_median, 0.01) << name << " " << count;
      EXPECT_LT(blur.error_p99, 0.05) << name << " " << count;
    }
  }
}

TEST(ClosePairsOnCpu, ASofteningFittedToALatticeSuitsTheTreeAndAWideOneIsWarnedOf) {
  Snapshot lattice{rippled_lattice(20, 0.01)};
  Scene scene = scene_with(Method::tree, Device::cpu, 0.05);
  scene.periodic = 1;
  EXPECT_THAT(Simulation(scene, lattice).warnings(), testing::Contains(testing::HasSubstr("1% of the box")));
  scene.softening.reset();
  fit_to_particles(scene, lattice);
  EXPECT_LT(errors_of(scene, lattice.particles).p99, 0.05);
}

}  // namespace
}  // namespace sombrero::test
