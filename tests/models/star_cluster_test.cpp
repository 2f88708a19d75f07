#include <omp.h>

#include "numerics/quantile.h"
#include "numerics/stellar_fits.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/loading.h"
#include "sombrero/io/scene_file.h"
#include "sombrero/models/generate.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// A Plummer sphere with these keys of `stars`, in Henon's units or with a scale of a parsec.
Scene scaled_cluster(int count, std::string_view stars) {
  return io::parse_scene(fmt::format("units = 'n-body'\nparticles = {}\n[[galaxy]]\nstars = {{{}}}\n"
                                     "bulge = {{mass = 1, profile = 'plummer', radius = 0.589}}",
                                     count, stars),
                         "");
}
Scene physical_cluster(double mass, std::string_view stars = "", std::string_view top = "") {
  return io::parse_scene(fmt::format("{}\n[[galaxy]]\nstars = {{masses = 'kroupa'{}}}\n"
                                     "bulge = {{mass = {}, profile = 'plummer', radius = 0.001}}",
                                     top, stars, mass),
                         "");
}

struct PrimordialPair {
  double axis, eccentricity, separation;
};

/// The orbit of the stars on rows 2 `pair` and the next.
PrimordialPair primordial_pair(const Particles& stars, std::size_t pair, double gravity) {
  const std::size_t i = 2 * pair;
  const double mu = gravity * (stars.mass[i] + stars.mass[i + 1]);
  const Vec3 x = stars.position[i] - stars.position[i + 1], v = stars.velocity[i] - stars.velocity[i + 1];
  return {1 / (2 / glm::length(x) - glm::dot(v, v) / mu),
          glm::length(glm::cross(v, glm::cross(x, v)) / mu - glm::normalize(x)), glm::length(x)};
}

/// Replaces each of the first pairs by its centre of mass.
Particles systems_of_cluster(const Particles& stars, std::size_t pairs) {
  Particles systems;
  for (std::size_t i = 0; i < stars.size(); i += i < 2 * pairs ? 2 : 1) {
    const std::size_t j = i < 2 * pairs ? i + 1 : i;
    const double share = stars.mass[j] / (stars.mass[i] + stars.mass[j]);
    systems.add(stars.mass[i] + (i == j ? 0 : stars.mass[j]),
                glm::mix(stars.position[i], stars.position[j], share),
                glm::mix(stars.velocity[i], stars.velocity[j], share));
  }
  return systems;
}

double binding_of_cluster(const Particles& systems, double gravity) {
  double sum = 0;
  for (std::size_t i = 0; i < systems.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      sum += systems.mass[i] * systems.mass[j] / glm::distance(systems.position[i], systems.position[j]);
  }
  return gravity * sum;
}

TEST(StellarFits, GiveTheSunAndOtherKnownStars) {
  EXPECT_NEAR(stellar::lifetime(1), 9500, 100);
  EXPECT_NEAR(stellar::main_sequence_radius(1), 0.89, 0.01);
  EXPECT_NEAR(stellar::main_sequence_luminosity(1), 0.70, 0.01);
  EXPECT_NEAR(stellar::main_sequence_colour_index(1), 0.68, 0.03);
  EXPECT_NEAR(stellar::remnant_radius(7), 0.008, 0.0005);  // Sirius B, of 1.02 solar masses
  for (double mass = 0.7; mass < 100; mass *= 1.3) {
    EXPECT_NEAR(stellar::turnoff_mass(stellar::lifetime(mass)), mass, 1e-6 * mass);
    EXPECT_LT(stellar::remnant_mass(mass), mass);
  }
}

TEST(StarCluster, HasKroupasMassesUpToTheBulgesMass) {
  const Particles stars = generate(physical_cluster(2e4, ", min_mass = 0.01, max_mass = 50")).particles;
  EXPECT_NEAR(totals_of(stars).mass, 2e4, 0.01);
  EXPECT_THAT(stars.mass, testing::Each(testing::AllOf(testing::Ge(0.01), testing::Le(50))));
  // Kroupa's table 2 has 37% brown dwarfs, 48% M dwarfs, 8.9% up to a solar mass, and 0.37% above 8.
  const auto fraction_between = [&](double low, double high) {
    return static_cast<double>(
               std::ranges::count_if(stars.mass, [&](double m) { return m > low && m <= high; })) /
           static_cast<double>(stars.size());
  };
  EXPECT_NEAR(fraction_between(0, 0.08), 0.37, 0.01);
  EXPECT_NEAR(fraction_between(0.08, 0.5), 0.48, 0.01);
  EXPECT_NEAR(fraction_between(0.5, 1), 0.089, 0.005);
  EXPECT_NEAR(fraction_between(8, 50), 0.0037, 0.001);
}

TEST(StarCluster, IsTheSameInGadgetUnitsAndOnAnyNumberOfThreads) {
  const Particles galactic = generate(physical_cluster(300, ", binaries = 0.5, segregation = 1")).particles;
  const int threads = omp_get_max_threads();
  omp_set_num_threads(3);
  EXPECT_EQ(generate(physical_cluster(300, ", binaries = 0.5, segregation = 1")).particles.velocity,
            galactic.velocity);
  omp_set_num_threads(threads);
  const Scene scene = physical_cluster(300e-10, ", binaries = 0.5, segregation = 1", "units = 'gadget'");
  const Particles gadget = generate(scene).particles;
  ASSERT_EQ(gadget.size(), galactic.size());
  EXPECT_NEAR(gadget.mass[5] * 1e10, galactic.mass[5], 1e-9);
  EXPECT_NEAR(
      primordial_pair(gadget, 0, scene.gravity()).axis / primordial_pair(galactic, 0, Scene().gravity()).axis,
      1, 1e-3);
}

TEST(StarCluster, ScaledBinariesAreHardAndTheirCentresAreInVirialEquilibrium) {
  const Particles stars = generate(scaled_cluster(1000, "masses = 'equal', binaries = 0.1")).particles;
  ASSERT_EQ(stars.size(), 1000U);
  const Particles systems = systems_of_cluster(stars, 91);
  const double kinetic = totals_of(systems).kinetic_energy;
  EXPECT_NEAR(2 * kinetic / binding_of_cluster(systems, 1), 1, 1e-9);
  EXPECT_NEAR(kinetic, 0.25, 0.02);
  EXPECT_LT(glm::length(totals_of(stars).momentum), 1e-14);
  double mean_e2 = 0;
  for (std::size_t pair = 0; pair < 91; ++pair) {
    const PrimordialPair orbit = primordial_pair(stars, pair, 1);
    EXPECT_THAT(1e-6 / (2 * orbit.axis) / (kinetic / 1500), testing::AllOf(testing::Ge(3), testing::Le(330)));
    mean_e2 += square(orbit.eccentricity) / 91;
  }
  EXPECT_NEAR(mean_e2, 0.49, 0.1);
  EXPECT_GT(primordial_pair(stars, 91, 1).separation, 0.01);
}

TEST(StarCluster, PhysicalBinariesNeitherTouchNorOverlapAndKeepTheMassFunction) {
  const Scene scene = physical_cluster(1000, ", binaries = 1");
  const Particles stars = generate(scene).particles;
  const std::size_t pairs = stars.size() / 2;
  const Particles systems = systems_of_cluster(stars, pairs);
  EXPECT_NEAR(2 * totals_of(systems).kinetic_energy / binding_of_cluster(systems, scene.gravity()), 1, 1e-9);
  EXPECT_THAT(stars.mass, testing::WhenSorted(testing::ElementsAreArray([] {
                std::vector<double> single = generate(physical_cluster(1000)).particles.mass;
                std::ranges::sort(single);
                return single;
              }())));
  const std::span<const double> radii = stars.optional_column("radius");
  std::vector<double> log_days;
  double phases = 0;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const auto [axis, e, separation] = primordial_pair(stars, pair, scene.gravity());
    ASSERT_GE(stars.mass[2 * pair], stars.mass[2 * pair + 1]);
    ASSERT_GT(axis * (1 - e), 2.99 * (radii[2 * pair] + radii[2 * pair + 1]));
    for (std::size_t other = 0; other < systems.size(); ++other) {
      ASSERT_TRUE(other == pair ||
                  glm::distance(systems.position[other], systems.position[pair]) > 3.99 * axis * (1 + e));
    }
    log_days.push_back(std::log10(365.25 * std::sqrt(std::pow(axis * 2.06265e8, 3) / systems.mass[pair])));
    phases += separation / axis - (1 + e * e / 2);  // the mean over time is zero
  }
  EXPECT_NEAR(quantile(log_days, 0.5), 4.8, 0.3);  // the widest do not fit
  EXPECT_NEAR(phases / static_cast<double>(pairs), 0, 0.04);
}

TEST(StarCluster, MassRatiosAreUniform) {
  const Particles stars = generate(physical_cluster(1.5e4, ", binaries = 0.3")).particles;
  std::vector<double> ratios;
  for (std::size_t i = 0; i < stars.size() * 4 / 10; i += 2) {
    if (stars.mass[i] > 1) ratios.push_back((stars.mass[i + 1] - 0.08) / (stars.mass[i] - 0.08));
  }
  for (const double part : {0.25, 0.5, 0.75}) EXPECT_NEAR(quantile(ratios, part), part, 0.07);
}

TEST(StarCluster, SegregationMovesHeavyStarsInwardsAndKeepsTheDensityProfile) {
  double last_radius = HUGE_VAL;
  for (const double segregation : {0.0, 0.5, 1.0}) {
    const Particles stars =
        generate(scaled_cluster(
                     3000, fmt::format("masses = 'kroupa', max_mass = 3, segregation = {}", segregation)))
            .particles;
    EXPECT_NEAR(totals_of(stars).mass, 1, 1e-12);
    std::vector<glm::dvec2> by_mass;
    std::vector<double> of_heavy;
    for (std::size_t i = 0; i < stars.size(); ++i) {
      by_mass.emplace_back(glm::length(stars.position[i]), stars.mass[i]);
      if (stars.mass[i] > 2.0 / 3000) of_heavy.push_back(by_mass.back().x);
    }
    for (const double part : {0.2, 0.5, 0.8}) {
      EXPECT_NEAR(weighted_quantile(by_mass, part) * std::sqrt(std::pow(part, -2.0 / 3) - 1) / 0.589, 1, 0.08)
          << segregation;
    }
    const double radius = quantile(of_heavy, 0.5);
    EXPECT_LT(radius, last_radius) << segregation;
    last_radius = radius;
  }
  EXPECT_LT(last_radius, 0.55);  // all stars together have 0.77
}

TEST(StarCluster, AnOldOneHasWhiteDwarfsAndNoHeavyStars) {
  const Particles stars = generate(physical_cluster(1000, ", age = 1000")).particles;
  EXPECT_NEAR(totals_of(stars).mass, 1000, 0.6);
  const std::span<const double> initial = stars.optional_column("initial_mass");
  int dwarfs = 0;
  for (std::size_t i = 0; i < stars.size(); ++i) {
    const bool is_dead = initial[i] > stellar::turnoff_mass(1000);
    dwarfs += is_dead ? 1 : 0;
    ASSERT_DOUBLE_EQ(stars.mass[i], is_dead ? 0.48 + 0.077 * initial[i] : initial[i]);
    ASSERT_LT(initial[i], 8.5);
    ASSERT_EQ(stars.optional_column("birth_time")[i], -1000);
  }
  EXPECT_GT(dwarfs, 30);
}

TEST(StarCluster, AloneItIsCollisionalWhateverItsSize) {
  Source source{"", scaled_cluster(25'000, "masses = 'equal'")};
  source.scene.dt = 0.01;
  start_of(source);
  EXPECT_EQ(source.scene.softening, 0);
  EXPECT_FALSE(source.scene.uses_leapfrog());
}

TEST(StarCluster, InALiveGalaxyOnlyItsOwnStarsAndBlackHoleAreUnsoftened) {
  Scene scene = physical_cluster(100, "", "particles = 500");
  scene.galaxies[0].position.x = 3;
  scene.galaxies[0].black_hole_mass = 10;
  scene.galaxies.push_back({.black_hole_mass = 1e6, .bulge = {.mass = 1e10}});
  const Particles all = generate(scene).particles;
  EXPECT_EQ(all.size() - std::ranges::count(all.component, Component::star), 500U);
  for (std::size_t i = 0; i < all.size(); ++i)
    ASSERT_EQ(all.optional_column("eps")[i] == 0, all.galaxy[i] == 0);
}

TEST(StarCluster, BinariesAreRefusedWhereNothingWouldRegulariseThem) {
  for (const std::string_view options :
       {"integrator = 'leapfrog'", "integrator = 'rk4'", "integrator = 'hermite'\nstepping = 'fixed'",
        "device = 'gpu'\nmass_loss = false"}) {
    EXPECT_THAT([&] { start_simulation(physical_cluster(20, ", binaries = 0.1", options)); },
                throws_input_error("galaxy.1.stars.binaries cannot be followed"));
  }
}

TEST(StarCluster, RefusesWhatItCannotBuildByName) {
  for (const auto& refused : std::vector<std::pair<Scene, std::string>>{
           {scaled_cluster(100, "binaries = 0.1"), "stars.binaries needs galaxy.1.stars.masses"},
           {scaled_cluster(100, "segregation = 1"), "stars.segregation needs"},
           {scaled_cluster(100, "masses = 'kroupa', age = 5"), "stars.age needs true masses"},
           {physical_cluster(0), "bulge.mass is 0"},
           {physical_cluster(0.01), "bulge.mass must be from 0.08"},
           {physical_cluster(1e10), "bulge.mass must be from 0.08"},
           {physical_cluster(100, ", min_mass = 2, max_mass = 1"), "min_mass is larger"},
           {physical_cluster(100, ", min_mass = 20, age = 100"), "has exploded"},
           {physical_cluster(100, "", "dimensions = 2"), "dimensions = 3"},
           {physical_cluster(100, "", "power = 1"), "power = 2"},
           {physical_cluster(100, "", "periodic = 1"), "periodic = 0"},
           {physical_cluster(100, ", binaries = 0.1", "G = 0"), "needs G above 0"},
           {physical_cluster(100, ", binaries = 0.1", "softening = 1e-5"), "softenings.star"}}) {
    EXPECT_THAT([&] { generate(refused.first); }, throws_input_error(refused.second));
  }
  Scene dense = physical_cluster(20, ", binaries = 1");
  dense.galaxies[0].bulge.radius = 1e-11;
  EXPECT_THAT([&] { generate(dense); }, throws_input_error("too dense"));
}

}  // namespace
}  // namespace sombrero::test
