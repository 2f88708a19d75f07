// Binaries, triples, relativity and mergers, by both integrators that follow close encounters.

#include "particles/columns.h"
#include "support/encounters.h"

namespace sombrero::test {
namespace {

class FewBodies : public testing::TestWithParam<Integrator> {
 protected:
  static Scene scene(double dt, std::optional<double> speed_of_light = {}) {
    Scene made = real_body_scene(GetParam(), dt);
    if (speed_of_light) made.relativity = true;
    made.speed_of_light = speed_of_light;
    return made;
  }
};
INSTANTIATE_TEST_SUITE_P(By, FewBodies, testing::Values(Integrator::hermite, Integrator::hybrid),
                         [](const auto& test) { return std::string(name_of(test.param)); });

/// An inner binary, and a third body on a circular orbit that is inclined to it.
Particles inclined_triple(const BinaryOrbit& inner, double third_mass, double distance, double degrees) {
  const double angle = degrees * kPi / 180;
  const BinaryOrbit outer{
      inner.mass(), third_mass, distance, 0, {1, 0, 0}, {0, std::cos(angle), std::sin(angle)}};
  const Particles centres = outer.particles();
  Particles all;
  inner.add_to(all, centres.position[0], centres.velocity[0]);
  all.add(third_mass, centres.position[1], centres.velocity[1]);
  return all;
}

TEST_P(FewBodies, ABinaryKeepsItsOrbitAndPhaseForAMillionPeriods) {
  for (const double eccentricity : {0.0, 0.6, 0.999}) {
    for (const double second_mass : {0.4, 0.0}) {
      const BinaryOrbit orbit{0.6, second_mass, 1, eccentricity};
      const Particles end =
          evolved(scene(123'456.789 * orbit.period()), orbit.particles(), 1e6 * orbit.period());
      EXPECT_LT(glm::distance(end.position[0] - end.position[1], orbit.separation()), 1e-6) << eccentricity;
    }
  }
}

TEST_P(FewBodies, PointMassesThatFallHeadOnBounceBack) {
  const Particles start = on_x_axis({-0.5, 0.5}, {0.5, 0.5});
  const Particles end = evolved(scene(0.125), start, 2 * kPi / std::sqrt(8.0));
  EXPECT_LT(glm::distance(end.position[0], start.position[0]), 1e-12);
}

TEST_P(FewBodies, AHyperbolicPassageTurnsByRutherfordsAngle) {
  Particles pair = on_x_axis({-1, 1}, {0.5, 0.5});
  pair.velocity = {{2, 1e-4, 0}, {-2, -1e-4, 0}};
  const Vec3 before = PairElements(pair).eccentricity;
  const Particles end = evolved(scene(0.1), pair, 1);
  EXPECT_LT(glm::distance(PairElements(end).eccentricity, before), 1e-10);
  EXPECT_LT(end.velocity[0].x, -1);
}

// A softening of 1e-12 changes no force, but turns regularisation off.
TEST_P(FewBodies, ATripleAgreesWithUnregularisedStepsToEightDigits) {
  for (const double distance : {5.0, 11.0, 25.0}) {
    const Particles start = inclined_triple({1, 0.3, 1, 0.3}, 0.7, distance, 70);
    Scene plain = real_body_scene(Integrator::hermite, 4);
    plain.softening = 1e-12;
    plain.step_accuracy = 1e-5;
    const Particles exact = evolved(plain, start, 200), found = evolved(scene(4), start, 200);
    for (std::size_t i = 0; i < 3; ++i)
      EXPECT_LT(glm::distance(found.position[i], exact.position[i]), 1e-8 * distance) << distance;
  }
}

// For a light inner body on a nearly circular orbit, the largest e is sqrt(1 - 5 cos^2 i / 3) (Kozai 1962).
TEST_P(FewBodies, KozaiLidovCyclesReachTheirEccentricity) {
  // The first triple is regularised, and the second is averaged.
  for (const auto& [distance, accuracy] : {std::pair(16.0, 0.002), {100.0, 0.02}}) {
    const BinaryOrbit inner{1, 1e-4, 1, 0.05};
    const double cycle = 2 * std::pow(distance, 3) * 5;
    Scene triple = scene(cycle / 200);
    triple.step_accuracy = accuracy;
    Simulation simulation = simulate(triple, inclined_triple(inner, 1, distance, 60));
    double largest = 0;
    simulation.run_until(cycle, [&] {
      largest = std::max(largest, glm::length(PairElements(simulation.snapshot().particles).eccentricity));
    });
    EXPECT_NEAR(largest, std::sqrt(7.0 / 12), distance < 50 ? 0.03 : 0.004) << distance;
    EXPECT_NEAR(PairElements(simulation.snapshot().particles).axis, 1, 0.002);
  }
}

TEST_P(FewBodies, ScatteringOffAHardBinaryKeepsEnergyAndAngularMomentum) {
  for (int trial = 0; trial < 12; ++trial) {
    Particles start;
    BinaryOrbit{1, 0.6, 1e-3, 0.07 * trial}.add_to(start);
    const Vec3 from(-0.2, 0.002 * trial, 0.001 * (trial % 3)), speed(1, 0, 0);
    if (trial % 2 == 0) {
      start.add(0.8, from, speed);
    } else {
      BinaryOrbit{0.5, 0.4, 7e-4, 0.3, {0, 0, 1}, {1, 0, 0}}.add_to(start, from, speed);
    }
    const Particles end = evolved(scene(0.03), start, 0.15);
    EXPECT_NEAR(newtonian_energy(end) / newtonian_energy(start), 1, 2e-8) << trial;
    EXPECT_LT(glm::distance(totals_of(end).angular_momentum, totals_of(start).angular_momentum), 1e-8)
        << trial;
  }
}

TEST_P(FewBodies, TestParticlesFeelABinarysQuadrupole) {
  Particles start = BinaryOrbit{0.5, 0.5, 1, 0}.particles();
  start.add(0, {16, 0, 0}, {0, 0.2, 0.1});
  Scene plain = real_body_scene(Integrator::hermite, 50);
  plain.softening = 1e-12;
  EXPECT_LT(glm::distance(evolved(scene(50), start, 500).position[2], evolved(plain, start, 500).position[2]),
            1e-6);
}

// In AU and years / 2 pi. The pericentre advances by 6 pi M / (c^2 a (1 - e^2)) an orbit: 42.98" a century.
TEST_P(FewBodies, MercuryAdvancesBy43ArcsecondsACentury) {
  constexpr double kSpeedOfLight = 10'065.32, kYears = 4;
  const BinaryOrbit mercury{1, 1.66e-7, 0.387098, 0.20563};
  // Test particles nearby keep the pair from being regularised.
  for (const int neighbours : {0, 6}) {
    Particles start = mercury.particles();
    for (int k = 0; k < neighbours; ++k)
      start.add(0, {0, 0.7 + 0.1 * k, 0}, {-1 / std::sqrt(0.7 + 0.1 * k), 0, 0});
    const double until = std::round(2 * kPi * kYears / mercury.period()) * mercury.period();
    const Vec3 e = PairElements(evolved(scene(1, kSpeedOfLight), start, until)).eccentricity;
    const double arcseconds = std::atan2(-e.y, -e.x) * 180 * 3600 / kPi;
    EXPECT_NEAR(arcseconds * 100 * 2 * kPi / until, 42.98, 0.02) << neighbours;
  }
}

// Omega^2 r^3 / M = 1 - (3 - nu) g + (6 + 41 nu / 4 + nu^2) g^2, for g = M / (r c^2).
TEST_P(FewBodies, ACircularOrbitHasThePostNewtonianFrequency) {
  constexpr double kPotential = 2e-3, kNu = 0.21;
  const double frequency =
      std::sqrt(1 - (3 - kNu) * kPotential + (6 + 41 * kNu / 4 + kNu * kNu) * square(kPotential));
  Particles start = BinaryOrbit{0.7, 0.3, 1, 0}.particles();
  for (Vec3& velocity : start.velocity) velocity *= frequency;
  // Without the second-order terms the radius would swing by 7e-5. Waves shrink it by 2e-6.
  const Particles end = evolved(scene(kPi / 4, 1 / std::sqrt(kPotential)), start, kPi);
  EXPECT_NEAR(glm::distance(end.position[0], end.position[1]), 1, 4e-6);
}

TEST_P(FewBodies, AnInspiralTakesPeterssTimeAndEndsInOneBlackHole) {
  // The second time is Peters's integral for e = 0.7, over that of a circular orbit.
  for (const auto& [eccentricity, factor] : {std::pair(0.0, 1.0), {0.7, 0.09449}}) {
    const BinaryOrbit orbit{0.6, 0.4, 1, eccentricity};
    const double speed_of_light = 100, peters = factor * 5 * std::pow(speed_of_light, 5) / (256 * 0.6 * 0.4);
    Particles start = orbit.particles();
    start.component = {Component::black_hole, Component::black_hole};
    Scene holes = scene(peters / 200);
    holes.speed_of_light = speed_of_light;
    Simulation simulation = simulate(holes, start);
    const double energy = measure_energies(simulation).conserved();
    while (simulation.size() == 2 && simulation.time() < 2 * peters) simulation.step();
    EXPECT_NEAR(simulation.time() / peters, 1, 0.02) << eccentricity;
    EXPECT_EQ(simulation.snapshot().particles.mass, std::vector{1.0});
    EXPECT_NEAR(measure_energies(simulation).conserved(), energy, 1e-6);
  }
}

TEST_P(FewBodies, BodiesThatTouchMergeAndKeepMassMomentumAndVolume) {
  // The bystanders are too many and too near for the pair to be regularised.
  for (const int bystanders : {0, 6}) {
    Particles start = on_x_axis({-0.5, 0.5}, {0.25, 0.75});
    start.velocity[0] = {0, 0.1, 0};
    for (int k = 0; k < bystanders; ++k) start.add(0, {0, 0.3 * (k - 2.5), 0.5}, {1, 0, 0.5});
    std::vector<double>& radii = make_optional_column(start, "radius");
    radii[0] = 0.06;
    radii[1] = 0.08;
    Simulation simulation = simulate(scene(0.25), start);
    const double energy = measure_energies(simulation).conserved();
    simulation.run_until(1);
    EXPECT_EQ(simulation.size(), start.size());
    simulation.run_until(2);
    const Particles end = simulation.snapshot().particles;
    ASSERT_EQ(end.size(), start.size() - 1);
    EXPECT_EQ(end.id[0], 1) << "the heavier body survives";
    EXPECT_EQ(end.mass[0], 1);
    EXPECT_NEAR(end.optional_column("radius")[0], std::cbrt(0.06 * 0.06 * 0.06 + 0.08 * 0.08 * 0.08), 1e-12);
    EXPECT_LT(glm::distance(end.position[0], Vec3(0.25, 0.05, 0)), 1e-9);
    EXPECT_NEAR(measure_energies(simulation).conserved(), energy, 1e-7);
  }
}

TEST_P(FewBodies, ANearMissDoesNotMergeAndAGrazeDoes) {
  for (const auto& [radius, left] : {std::pair(0.0499, 2), {0.0501, 1}}) {
    Particles start = BinaryOrbit{0.5, 0.5, 1, 0.9}.particles();
    make_optional_column(start, "radius") = {radius, radius};
    EXPECT_EQ(evolved(scene(50), start, 100).size(), left);
    Scene points = scene(50);
    points.collisions = false;
    EXPECT_EQ(evolved(points, start, 100).size(), 2);
  }
}

TEST_P(FewBodies, RunningBackwardsReturnsToTheStart) {
  const Particles start = inclined_triple({1, 0.5, 1, 0.8}, 1, 30, 50);
  Simulation simulation = simulate(scene(10, 300), start);
  simulation.run_until(100);
  Scene reversed = simulation.scene();
  reversed.backwards = true;
  simulation.reconfigure(reversed);
  simulation.run_until(0);
  EXPECT_LT(glm::distance(simulation.snapshot().particles.position[0], start.position[0]), 1e-7);
}

TEST(RealBodySettings, WhatCannotBeFollowedIsRefusedByName) {
  Scene scene = real_body_scene(Integrator::hermite, 1);
  const Particles pair = BinaryOrbit{1, 1, 1, 0}.particles();
  scene.relativity = true;
  EXPECT_THAT([&] { simulate(scene, pair); }, throws_input_error("give speed_of_light"));
  scene.speed_of_light = 100;
  scene.integrator = Integrator::leapfrog;
  EXPECT_THAT([&] { simulate(scene, pair); },
              throws_input_error("relativity cannot be followed by the integrator leapfrog"));

  // A column of this name often holds the distance from the centre.
  Particles ball = plummer_ball(50);
  for (std::size_t i = 0; i < ball.size(); ++i)
    make_optional_column(ball, "radius")[i] = glm::length(ball.position[i]);
  scene = real_body_scene(Integrator::hermite, 1);
  EXPECT_THAT([&] { simulate(scene, ball); }, throws_input_error("set collisions to false"));
}

}  // namespace
}  // namespace sombrero::test
