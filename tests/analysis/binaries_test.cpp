// Kepler elements, binaries, and what hard binaries must not do to a cluster's other measurements.

#include <glm/trigonometric.hpp>

#include "analysis/energy_check.h"
#include "analysis/measurements/measurement.h"
#include "sombrero/models/generate.h"
#include "spatial/point_tree.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

struct KeplerCase {
  double axis, eccentricity, inclination, node, argument, anomaly;
};

/// The position and velocity for G M = 1, by the textbook's three rotations.
std::pair<Vec3, Vec3> kepler_state(const KeplerCase& orbit) {
  const auto turned = [](Vec3 x, int a, int b, double degrees) {
    const double c = std::cos(glm::radians(degrees)), s = std::sin(glm::radians(degrees));
    std::tie(x[a], x[b]) = std::pair(c * x[a] - s * x[b], s * x[a] + c * x[b]);
    return x;
  };
  const auto placed = [&](const Vec3& x) {
    return turned(turned(turned(x, 0, 1, orbit.argument), 1, 2, orbit.inclination), 0, 1, orbit.node);
  };
  const double e = orbit.eccentricity, p = orbit.axis * (1 - e * e), f = glm::radians(orbit.anomaly);
  return {placed(p / (1 + e * std::cos(f)) * Vec3(std::cos(f), std::sin(f), 0)),
          placed(Vec3(-std::sin(f), e + std::cos(f), 0) / std::sqrt(p))};
}

/// Divides the body in this row into an equal pair with that orbit, whose second star is added.
void split_into_binary(Particles& stars, std::size_t row, double axis, double eccentricity) {
  const auto [x, v] = kepler_state({axis, eccentricity, 7.0 * static_cast<double>(row % 25), 40, 70, 130});
  const Vec3 motion = std::sqrt(stars.mass[row]) * v / 2.0;
  stars.mass[row] /= 2;
  stars.add(stars.mass[row], stars.position[row] + x / 2.0, stars.velocity[row] + motion,
            stars.component[row]);
  stars.position[row] -= x / 2.0;
  stars.velocity[row] -= motion;
}

TEST(OrbitalElements, ComeBackFromEveryKindOfOrbit) {
  for (const KeplerCase& wanted : {KeplerCase{2, 0.3, 30, 100, 250, 40},
                                   {2, 0.9, 140, 300, 20, 200},    // retrograde
                                   {2, 0, 50, 80, 0, 120},         // circular
                                   {2, 0.6, 0, 0, 75, 310},        // planar
                                   {2, 0.6, 180, 0, 75, 310},      // planar and retrograde
                                   {1e-9, 0, 0, 0, 0, 200},        // circular and planar
                                   {-2, 1.5, 90, 10, 30, 290}}) {  // hyperbolic
    const auto [x, v] = kepler_state(wanted);
    const OrbitalElements found = orbital_elements(x, v, 1);
    const double a = wanted.axis, e = wanted.eccentricity, half = std::tan(glm::radians(wanted.anomaly) / 2);
    SCOPED_TRACE(fmt::format("e = {}, i = {}", e, wanted.inclination));
    EXPECT_NEAR(found.semi_major_axis / a, 1, 1e-12);
    EXPECT_NEAR(found.eccentricity, e, 1e-12);
    EXPECT_NEAR(found.inclination, wanted.inclination, 1e-9);
    EXPECT_NEAR(found.node, wanted.node, 1e-9);
    EXPECT_NEAR(found.argument_of_pericentre, wanted.argument, 1e-9);
    EXPECT_NEAR(found.true_anomaly, wanted.anomaly, 1e-9);
    EXPECT_NEAR(found.pericentre / (a * (1 - e)), 1, 1e-12);
    const double ratio = std::sqrt(std::abs(1 - e) / (1 + e)) * half;
    const double anomaly = 2 * (e < 1 ? std::atan(ratio) : std::atanh(ratio));
    const double mean =
        glm::degrees(e < 1 ? anomaly - e * std::sin(anomaly) : e * std::sinh(anomaly) - anomaly);
    EXPECT_NEAR(found.mean_anomaly, e < 1 && mean < 0 ? mean + 360 : mean, 1e-8);
    EXPECT_NEAR(1 / found.period, e < 1 ? 1 / (2 * kPi * std::pow(a, 1.5)) : 0, 1e-11 / found.period);
  }
}

TEST(OrbitalElements, OfRadialAndParabolicOrbitsAreDefined) {
  const OrbitalElements falling = orbital_elements({0, 0, 2}, Vec3(0), 1);
  EXPECT_EQ(falling.semi_major_axis, 1);
  EXPECT_EQ(falling.eccentricity, 1);
  EXPECT_EQ(falling.inclination, 90);
  EXPECT_NEAR(falling.mean_anomaly, 180, 1e-9);
  const OrbitalElements grazing = orbital_elements({2, 0, 0}, {0, 1, 0}, 1);
  EXPECT_EQ(grazing.pericentre, 2);
  EXPECT_EQ(grazing.apocentre, HUGE_VAL);
  EXPECT_TRUE(std::isnan(orbital_elements(Vec3(0), {0, 1, 0}, 1).eccentricity));
}

/// In Henon's units, with 200 binaries whose semi-major axes run from 1e-5 down to 1e-9.
class BinaryCluster : public testing::Test {
 protected:
  static constexpr std::size_t kSystems = 2000, kPairs = 200;
  static double axis_of(std::size_t k) {
    return 1e-5 * std::pow(1e-4, static_cast<double>(k) / (kPairs - 1));
  }

  BinaryCluster() {
    for (std::size_t k = 0; k < kPairs; ++k) split_into_binary(paired.particles, 10 * k, axis_of(k), 0.7);
  }

  Scene scene = preset("core-collapse", kSystems);
  Snapshot single = generate(scene), paired = single;
};

TEST_F(BinaryCluster, EveryPairIsFoundInARunWithItsOrbit) {
  Simulation simulation(scene, paired);
  analysis::Observation now(simulation);
  const analysis::Result result = measure(*analysis::find_measurement("binaries"), now);
  EXPECT_NEAR(result.scalars.at("hard_binaries").at(0), kPairs, 1);
  const double temperature = result.scalars.at("kT").at(0);
  EXPECT_NEAR(temperature * 6 * kSystems, 1, 0.06);
  const analysis::Table& table = result.table("orbits");
  for (std::size_t row = 0; row < kPairs; ++row) {
    const std::size_t k = kPairs - 1 - row;
    ASSERT_EQ(table.at("id_1").integer_at(row), paired.particles.id[10 * k]);
    ASSERT_EQ(table.at("id_2").integer_at(row), paired.particles.id[kSystems + k]);
    EXPECT_NEAR(table.at("semi_major_axis").at(row) / axis_of(k), 1, 1e-5);
    EXPECT_NEAR(table.at("eccentricity").at(row), 0.7, 1e-5);
    EXPECT_NEAR(table.at("hardness").at(row) * temperature * 8 * axis_of(k) * square(kSystems), 1, 1e-3);
  }
}

TEST_F(BinaryCluster, HasTheStructureOfItsCentresOfMass) {
  const GalaxyStructure plain(scene, single), with_binaries(scene, paired);
  EXPECT_NEAR(with_binaries.core().radius / plain.core().radius, 1, 1e-6);
  EXPECT_NEAR(with_binaries.bound_mass(), plain.bound_mass(), 2e-3);
  EXPECT_GT(with_binaries.bound_mass(), 0.99);
  const auto dispersion = [](const GalaxyStructure& cluster) {
    return cluster.profiles({0.7}).at(Component::bulge)[0].dispersion;
  };
  EXPECT_NEAR(dispersion(with_binaries) / dispersion(plain), 1, 0.01);
}

TEST_F(BinaryCluster, HasItsOwnVirialRatioAndReferenceEnergy) {
  Simulation plain(scene, single), simulation(scene, paired);
  const Diagnostics before = diagnose(plain), found = diagnose(simulation);
  double binding = 0;
  for (std::size_t k = 0; k < kPairs; ++k) binding += 1 / (8 * axis_of(k) * square(kSystems));
  EXPECT_NEAR((before.energy() - found.energy()) / binding, 1, 1e-6);
  EXPECT_NEAR(found.virial_ratio, before.virial_ratio, 1e-3);
  EXPECT_NEAR(found.lagrangian_radii[0] / before.lagrangian_radii[0], 1, 0.01);

  // The binaries hold 2,700 times the cluster's energy, and must not hide an error of 2% in that.
  const EnergyBaseline start = energy_baseline(simulation, found);
  Energies later = energies_of(found);
  later.kinetic += 0.02 * std::abs(before.energy());
  EXPECT_NEAR(energy_drift(simulation, start, later).fraction, 0.02, 0.002);
}

TEST_F(BinaryCluster, AnEscaperDoesNotMoveItsLagrangianRadii) {
  Simulation before(scene, paired);
  paired.particles.position[1].x = 1e4;
  Simulation after(scene, paired);
  EXPECT_NEAR(diagnose(after).lagrangian_radii[0] / diagnose(before).lagrangian_radii[0], 1, 0.01);
}

TEST(StarSystems, AQuadrupleHasThreeOrbitsAndAPasserByHasNone) {
  Snapshot snapshot;
  Particles& stars = snapshot.particles;
  stars.add(4, Vec3(5), Vec3(1));
  split_into_binary(stars, 0, 1, 0.2);
  split_into_binary(stars, 0, 0.01, 0.5);
  split_into_binary(stars, 1, 0.02, 0.1);
  stars.add(1, {9, 5, 5}, {1, 4, 1});
  const StarSystems found({.units = UnitSystem::n_body}, ParticleView::of(snapshot), {0, 1, 2, 3, 4});
  ASSERT_EQ(found.pairs.size(), 3);
  EXPECT_EQ(found.multiples, 1);
  EXPECT_EQ(found.pairs[2].stars, 4);
  EXPECT_NEAR(found.pairs[2].orbit.semi_major_axis, 1, 1e-9);
  EXPECT_NEAR(found.pairs[2].orbit.eccentricity, 0.2, 1e-9);
  EXPECT_LT(glm::distance(found.pairs[2].position, Vec3(5)), 1e-12);
  EXPECT_FALSE(found.is_cluster());
}

TEST(PointTrees, FindWhatASearchOfEveryPointFinds) {
  for (const double box : {0.0, 1.0}) {
    const std::vector<Vec3> points = wrapped_clump(500, 3).position;
    const PointTree tree(points, box);
    std::vector<PointTree::Neighbour> found;
    for (std::size_t i = 0; i < points.size(); i += 7) {
      std::vector<double> distances;
      distances.reserve(points.size());
      for (const Vec3& x : points) distances.push_back(glm::length(nearest_image(x - points[i], box)));
      std::ranges::sort(distances);
      tree.find_nearest(points[i], 4, found);
      if (distances[3] < 0.5) {
        EXPECT_NEAR(std::sqrt(found.at(3).distance2), distances[3], 1e-14);
      }
      tree.find_within(points[i], 0.2, found);
      EXPECT_EQ(found.size(), std::ranges::lower_bound(distances, 0.2) - distances.begin());
    }
  }
}

}  // namespace
}  // namespace sombrero::test
