// Clusters with binaries, and real bodies among smooth ones.

#include <omp.h>

#include "particles/columns.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/scene_file.h"
#include "stepping/encounters/hermite_system.h"
#include "stepping/encounters/near_pairs.h"
#include "support/encounters.h"

namespace sombrero::test {
namespace {

using IntegratorAndMethod = std::pair<Integrator, Method>;

class ClusterWithBinaries : public testing::TestWithParam<IntegratorAndMethod> {
 protected:
  static Scene scene() { return real_body_scene(GetParam().first, 0.0625, GetParam().second); }
};
INSTANTIATE_TEST_SUITE_P(By, ClusterWithBinaries,
                         testing::Values(IntegratorAndMethod(Integrator::hermite, Method::direct),
                                         IntegratorAndMethod(Integrator::hybrid, Method::direct),
                                         IntegratorAndMethod(Integrator::hybrid, Method::tree),
                                         IntegratorAndMethod(Integrator::hybrid, Method::blur)),
                         [](const auto& test) {
                           return fmt::format("{}_{}", name_of(test.param.first), name_of(test.param.second));
                         });

TEST_P(ClusterWithBinaries, KeepsItsEnergyAndFollowsTheSameOrbits) {
  const Particles start = cluster_with_binaries(400, 60), end = evolved(scene(), start, 0.5);
  const bool is_blur = GetParam().second == Method::blur;
  EXPECT_NEAR(newtonian_energy(end), newtonian_energy(start), (is_blur ? 2e-4 : 1e-5) / 4);
  Scene fine = real_body_scene(Integrator::hermite, 0.0625);
  fine.step_accuracy = 0.005;
  const Particles exact = evolved(fine, start, 0.5);
  int far = 0;
  for (std::size_t i = 0; i < end.size(); ++i)
    far += glm::distance(end.position[i], exact.position[i]) > 1e-3 ? 1 : 0;
  EXPECT_LT(far, 10);
}

TEST_P(ClusterWithBinaries, ReportsTheFloat64ForcesAndEnergy) {
  const Particles start = cluster_with_binaries(400, 60);
  Simulation simulation = simulate(scene(), start);
  EXPECT_NEAR(diagnose(simulation).energy(), newtonian_energy(start), 1e-7);
  const std::vector<glm::dvec4> forces = simulation.forces();
  for (const std::size_t row : {0, 1, 77, 300}) {
    const glm::dvec4 exact = exact_force(scene(), start, row);
    EXPECT_LT(glm::distance(forces[row], exact), 1e-6 * glm::length(exact));
  }
}

TEST_P(ClusterWithBinaries, ResumesExactlyOnAnyNumberOfThreads) {
  const int threads = omp_get_max_threads();
  Particles start = cluster_with_binaries(300, 40);
  // Some of the tightest binaries then merge.
  std::ranges::fill(make_optional_column(start, "radius"), 1e-6);
  omp_set_num_threads(1);
  Simulation whole = simulate(scene(), start);
  whole.run_until(0.125);
  const Snapshot saved = whole.saved_state();
  whole.run_until(0.25);
  omp_set_num_threads(3);
  Simulation resumed(whole.scene(), saved);
  resumed.run_until(0.25);
  omp_set_num_threads(threads);
  EXPECT_LT(whole.size(), start.size());
  EXPECT_TRUE(are_identical(whole.snapshot().particles, resumed.snapshot().particles));
}

TEST(Hybrid, ALargeClustersReportedEnergyIsTheFloat64Sum) {
  const Particles start = cluster_with_binaries(5000, 500);
  Simulation simulation = simulate(real_body_scene(Integrator::hybrid, 0.01, Method::tree), start);
  EXPECT_NEAR(diagnose(simulation).energy(), newtonian_energy(start), 2e-7);
}

TEST(NearPairs, AreThoseOfASearchOfAllPairs) {
  const Particles points = plummer_ball(1500);
  std::vector<Record> spheres;
  for (std::size_t i = 0; i < points.size(); ++i)
    spheres.emplace_back(points.position[i], i % 500 == 0 ? 5 : (i % 7 == 0 ? 0.2 : 0.03));
  std::vector<encounters::IndexPair> exact;
  for (std::uint32_t i = 0; i < spheres.size(); ++i) {
    for (std::uint32_t j = i + 1; j < spheres.size(); ++j) {
      if (glm::length(glm::vec3(spheres[i] - spheres[j])) < spheres[i].w + spheres[j].w)
        exact.push_back({i, j});
    }
  }
  std::vector<encounters::IndexPair> found =
      encounters::NearPairs().find(spheres, [](std::uint32_t /*i*/, std::uint32_t /*j*/) { return true; });
  for (encounters::IndexPair& pair : found) std::ranges::sort(pair);
  std::ranges::sort(found);
  EXPECT_EQ(found, exact);
}

Scene scene_of_text(const std::string& text) { return io::parse_scene(text, "the test"); }

constexpr const char* kBulgeWithHole =
    "[[galaxy]]\nblack_hole.mass = 2e10\nbulge = { mass = 1e11, radius = 1.5, cutoff = 30 }\n";

TEST(Hybrid, AutoTakesItForLargeClustersAndForRealBodiesAmongSmoothOnes) {
  const auto chosen = [](const std::string& text) {
    Source source{"the test", scene_of_text(text)};
    start_of(source);
    return std::pair(source.scene.integrator, source.scene.method);
  };
  using enum Integrator;
  const std::string stars =
      "units = \"n-body\"\n[[galaxy]]\nbulge = { mass = 1, profile = \"plummer\" }\nstars.masses = "
      "\"equal\"\n";
  EXPECT_EQ(chosen("particles = 500\n" + stars), std::pair(hermite, Method::direct));
  EXPECT_EQ(chosen("particles = 5000\n" + stars), std::pair(hybrid, Method::tree));
  EXPECT_EQ(chosen("particles = 5000\nmethod = \"blur\"\n" + stars), std::pair(hybrid, Method::blur));
  const std::string galaxy = std::string("particles = 2000\n") + kBulgeWithHole;
  EXPECT_EQ(chosen(galaxy).first, hybrid);
  for (const std::string setting :
       {"softening = 0.1\n", "device = \"gpu\"\n", "drag = 1e-6\n", "collisional = false\n"})
    EXPECT_EQ(chosen(setting + galaxy).first, leapfrog) << setting;
}

TEST(Hybrid, AStarOrbitsABlackHoleWellWithinTheSoftening) {
  Source source{"the test",
                scene_of_text(std::string("particles = 600\nrelativity = false\n") + kBulgeWithHole)};
  Snapshot start = start_of(source);
  Particles& particles = start.particles;
  const auto hole = static_cast<std::size_t>(std::ranges::find(particles.component, Component::black_hole) -
                                             particles.component.begin());
  const std::size_t star = hole == 5 ? 6 : 5;
  const double radius = *source.scene.softening / 20;
  const double speed =
      std::sqrt(source.scene.gravity() * (particles.mass[hole] + particles.mass[star]) / radius);
  particles.position[star] = particles.position[hole] + Vec3(radius, 0, 0);
  particles.velocity[star] = particles.velocity[hole] + Vec3(0, speed, 0);
  Simulation simulation(source.scene, start);
  const Energies before = measure_energies(simulation);
  // Later orbits drift in phase, since the other samples are heavy and move the black hole.
  simulation.run_until(1.25 * 2 * kPi * radius / speed / units_of(source.scene.units).time_unit);
  const Particles end = simulation.snapshot().particles;
  EXPECT_LT(glm::distance(end.position[star] - end.position[hole], Vec3(0, radius, 0)), 0.02 * radius);
  simulation.run_until(5);
  EXPECT_NEAR(measure_energies(simulation).conserved() / before.conserved(), 1, 1e-3);
}

// A drift of the energy would tighten the orbit, which then drifts ever faster. The other samples are enough
// for the neighbour scheme.
TEST(Hybrid, AnEccentricSampleKeepsItsEnergyOverAThousandOrbitsOfABlackHole) {
  const BinaryOrbit orbit{1, 0.02, 1e-3, 0.98};
  const Particles pair = orbit.particles(), others = plummer_ball(100);
  std::vector<encounters::EncounterBody> bodies;
  for (const std::size_t i : {0, 1}) bodies.push_back({pair.position[i], pair.velocity[i], pair.mass[i]});
  for (const Vec3& x : others.position)
    bodies.push_back({x, glm::normalize(glm::cross(x, Vec3(0, 0, 1))) / std::sqrt(glm::length(x)), 0.02});
  bodies[0].meets_samples = true;
  const auto energy = [&] {
    double sum = 0;
    for (const encounters::EncounterBody& body : bodies) {
      const double r = glm::distance(body.position, bodies[0].position);
      sum += body.mass * (glm::dot(body.velocity, body.velocity) / 2 - (r > 0 ? 1 / r : 0));
    }
    return sum;
  };
  const double before = energy();
  encounters::HermiteSystem().evolve({bodies, bodies.size() - 1, 0, 1000 * orbit.period()},
                                     {.inverse_sample_reach = 1e-4}, Progress::unwatched());
  EXPECT_NEAR(energy() / before, 1, 0.01);
}

// A cluster's own energy changes only by the tide, which is weak here.
TEST(Hybrid, AClusterOfRealStarsOrbitsInALiveGalaxy) {
  for (const int stars : {40, 150}) {
    Source source{
        "the test",
        scene_of_text("particles = 1500\n[[galaxy]]\nbulge = { mass = 1e11, radius = 3, cutoff = 60 }\n")};
    Snapshot start = start_of(source);
    const double mass = 500, length = 1e-3, speed = std::sqrt(source.scene.gravity() * mass / length);
    const Particles own = cluster_with_binaries(stars, stars / 10);
    Particles cluster = own;
    for (std::size_t i = 0; i < cluster.size(); ++i) {
      cluster.id[i] += 10'000;
      cluster.galaxy[i] = 1;
      cluster.mass[i] *= mass;
      cluster.position[i] = Vec3(10, 0, 0) + length * own.position[i];
      cluster.velocity[i] = Vec3(0, 160, 0) + speed * own.velocity[i];
    }
    const std::size_t first = start.particles.size();
    start.particles.append(cluster);
    Simulation simulation(Scene{.method = Method::tree}, start);
    ASSERT_EQ(simulation.scene().integrator, Integrator::hybrid);
    simulation.run_until(1);

    const Particles end = simulation.snapshot().particles;
    Particles evolved_cluster;
    for (std::size_t i = first; i < end.size(); ++i)
      evolved_cluster.add(end.mass[i] / mass, end.position[i] / length, end.velocity[i] / speed);
    const auto internal_energy = [](const Particles& particles) {
      const Totals totals = totals_of(particles);
      return newtonian_energy(particles) - glm::dot(totals.momentum, totals.momentum) / (2 * totals.mass);
    };
    EXPECT_NEAR(internal_energy(evolved_cluster), internal_energy(own), 2e-3) << stars;
    // A Hernquist sphere pulls with G M / (r + a)^2, and a sample of 1,500 particles to some 20%.
    const double fall = source.scene.gravity() * 1e11 / 169 * units_of(source.scene.units).time_unit;
    EXPECT_NEAR(-totals_of(evolved_cluster).momentum.x * speed / fall, 1, 0.3);
  }
}

// Each feature either keeps the energy over a short run, or is refused with its key in the message.
TEST(Hybrid, EveryOtherFeatureWorksWithItOrIsRefusedByName) {
  const std::vector<std::array<std::string, 3>> features = {
      {"", "", ""},
      {"method", "tree", ""},
      {"method", "direct", ""},
      {"method", "auto", ""},
      {"method", "central", "central"},
      {"method", "blur-classic", "blur-classic"},
      {"close_pairs", "false", "close_pairs"},
      {"device", "gpu", "GPU"},
      {"dimensions", "2", ""},
      {"backwards", "true", ""},
      {"stepping", "fixed", "stepping"},
      {"drag", "0.001", "drag"},
      {"periodic", "500", "periodic"},
      {"power", "1", "power"},
      {"field", "10,0,0", ""},
      {"friction", "true", ""},
      {"relativity", "false", ""},
      {"gas.model", "isothermal", "hybrid"},
      {"galaxy.1.halo.mass", "1e11", ""},
      {"galaxy.2.halo.mass", "1e11", ""},
      {"galaxy.1.tracers.share", "0.1", ""},
      {"potential.1.recoil", "true", ""},
      {"potential.1.velocity", "100,0,0", ""},
  };
  const std::string text =
      std::string("particles = 300\nintegrator = \"hybrid\"\n[orbit]\npericentre = 1\nseparation = 3\n") +
      kBulgeWithHole + "halo.mode = \"rigid\"\n" + kBulgeWithHole +
      "[[potential]]\nkind = \"plummer\"\nmass = 1e11\nradius = 10\nposition = [20, 0, 0]\n";
  for (const auto& [key, value, refusal] : features) {
    SCOPED_TRACE(fmt::format("{} = {}", key, value));
    Scene scene = scene_of_text(text);
    if (!key.empty()) assign(scene, key, value);
    if (!refusal.empty()) {
      EXPECT_THAT([&] { start_simulation(scene); }, throws_input_error(refusal));
      continue;
    }
    Simulation simulation = start_simulation(scene);
    const Energies before = measure_energies(simulation);
    for (int step = 0; step < 3; ++step) simulation.step();
    EXPECT_NEAR(measure_energies(simulation).conserved(), before.conserved(), 2e-3 * before.kinetic);
  }
}

}  // namespace
}  // namespace sombrero::test
