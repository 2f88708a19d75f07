// Particle spray. python/tests/test_streams.py compares whole streams with gala's.

#include <omp.h>

#include "scene/sprayed_streams.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"
#include "sombrero/io/scene_file.h"
#include "support/process.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

/// A compact satellite of mass 3e-6 on the unit circle about a unit mass, so that its Jacobi radius is 0.01.
Scene sprayed_circular_orbit(std::int64_t particles) {
  Scene scene = io::parse_scene(R"(
    units = "n-body"
    dt = 0.05
    friction = false
    potential = { kind = "point", mass = 1 }
    [[galaxy]]
    position = [1, 0, 0]
    velocity = [0, 1, 0]
    bulge = { mass = 3e-6, profile = "plummer", radius = 0.001, cutoff = 0.004 }
    stream = { model = "spray", duration = 6 }
  )",
                                "test");
  scene.particles = particles;
  return scene;
}

/// The offsets of the trailing stars as they are released, in Jacobi radii, with x pointing away from the
/// host.
std::pair<std::vector<Vec3>, std::vector<Vec3>> released_offsets(SprayPrescription prescription) {
  Scene scene = sprayed_circular_orbit(4000);
  scene.galaxies[0].stream = {StreamModel::spray, prescription, 1e-4};
  Simulation simulation = start_simulation(scene);
  simulation.run_until(1e-4);
  const Snapshot now = simulation.snapshot();
  std::vector<Vec3> positions, velocities;
  for (std::size_t i = 0; i < now.particles.size(); ++i) {
    const double side = now.particles.id[i] % 2 == 0 ? 100 : -100;
    positions.push_back(side * (now.particles.position[i] - now.halos[0].position));
    velocities.push_back(side * (now.particles.velocity[i] - now.halos[0].velocity));
  }
  return {positions, velocities};
}

void expect_gaussian(const std::vector<Vec3>& vectors, const std::function<double(const Vec3&)>& value,
                     double mean, double deviation) {
  glm::dvec2 sums(0);
  for (const Vec3& vector : vectors) sums += glm::dvec2(value(vector), square(value(vector) - mean));
  sums /= static_cast<double>(vectors.size());
  EXPECT_NEAR(sums.x, mean, 0.06 * deviation);
  EXPECT_NEAR(std::sqrt(sums.y), deviation, 0.05 * deviation);
}

TEST(Spray, ReleasesWithFardalsDistribution) {
  const auto [positions, velocities] = released_offsets(SprayPrescription::fardal);
  expect_gaussian(positions, &Vec3::x, 2, 0.4);
  expect_gaussian(positions, &Vec3::z, 0, 0.5);
  expect_gaussian(velocities, &Vec3::y, 0.3, 0.4);
  expect_gaussian(velocities, &Vec3::z, 0, 0.5);
}

TEST(Spray, ReleasesWithChensDistribution) {
  const auto [positions, velocities] = released_offsets(SprayPrescription::chen);
  const auto azimuth = [](const Vec3& v) { return glm::degrees(std::atan2(v.y, v.x)); };
  const auto latitude = [](const Vec3& v) { return glm::degrees(std::asin(v.z / glm::length(v))); };
  expect_gaussian(
      positions, [](const Vec3& x) { return glm::length(x); }, 1.6, 0.35);
  expect_gaussian(positions, azimuth, -30, 23);
  expect_gaussian(positions, latitude, 0, 12);
  expect_gaussian(velocities, azimuth, 20, 20);
  expect_gaussian(velocities, latitude, 0, 22);
  double covariance = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    covariance += (glm::length(positions[i]) - 1.6) * (azimuth(velocities[i]) - 20) / 4000;
    ASSERT_NEAR(glm::length(positions[i]) * square(glm::length(velocities[i])), 6, 0.05)
        << "the escape speed";
  }
  EXPECT_NEAR(covariance, -4.9, 0.4);
}

TEST(Spray, StarsWaitInTheProgenitorAndThenFormTwoTails) {
  Simulation simulation = start_simulation(sprayed_circular_orbit(400));
  const Snapshot start = simulation.snapshot();
  simulation.run_until(4.5);
  const Snapshot now = simulation.snapshot();
  const Vec3 centre = now.halos[0].position;
  EXPECT_LT(glm::distance(centre, {std::cos(4.5), std::sin(4.5), 0}), 1e-4);
  const std::span<const double> times = now.particles.optional_column(kReleaseTime.name);
  int waiting = 0, old = 0, on_its_side = 0;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Vec3 offset = now.particles.position[i] - centre;
    if (times[i] > 4.5) {
      ++waiting;
      EXPECT_LT(glm::distance(offset, start.particles.position[i] - start.halos[0].position), 1e-6);
    } else if (times[i] < 1.5) {
      ++old;
      on_its_side += (glm::dot(offset, now.halos[0].velocity) > 0) == (now.particles.id[i] % 2 != 0) ? 1 : 0;
    }
  }
  EXPECT_EQ(waiting, 100);
  EXPECT_EQ(old, 100);
  EXPECT_GT(on_its_side, 90);
}

TEST(Spray, IsTheSameAboutAHostThatMovesOrRecoils) {
  const auto stream_about = [](const Vec3& velocity, bool recoils) {
    Scene scene = sprayed_circular_orbit(40);
    scene.potentials[0].velocity = velocity;
    scene.potentials[0].recoil = recoils;
    scene.galaxies[0].velocity += velocity;
    scene.galaxies[0].stream.duration = 1;
    Simulation simulation = start_simulation(scene);
    simulation.run_until(2);
    std::vector<Vec3> positions = simulation.snapshot().particles.position;
    for (Vec3& position : positions) position -= 2.0 * velocity;
    return positions;
  };
  const std::vector<Vec3> at_rest = stream_about(Vec3(0), false);
  for (const bool recoils : {false, true}) {
    const std::vector<Vec3> moving = stream_about({0.5, -2, 1}, recoils);
    for (std::size_t i = 0; i < at_rest.size(); ++i)
      EXPECT_LT(glm::distance(moving[i], at_rest[i]), 2e-4) << recoils;
  }
}

TEST(Spray, AProgenitorAttractsAsAPointFromAfar) {
  Source source{"test", sprayed_circular_orbit(40)};
  const RigidHalo sphere = start_of(source).halos.at(0);
  for (const double r : {0.1, 0.37, 0.9, 3.0, 100.0})
    EXPECT_NEAR(sphere.at(r).x * r * r / sphere.mass, 1, 3e-3) << r;
}

TEST(Spray, ResumesExactlyOnAnyNumberOfThreads) {
  Scratch scratch;
  Simulation simulation = start_simulation(preset("sagittarius", 300));
  for (int step = 0; step < 20; ++step) simulation.step();
  save_run(scratch.path("run.hdf5"), simulation, {});
  for (int step = 0; step < 20; ++step) simulation.step();

  const int threads = omp_get_max_threads();
  omp_set_num_threads(threads == 1 ? 3 : 1);
  Simulation resumed = start_simulation(open_source(scratch.path("run.hdf5")));
  for (int step = 0; step < 20; ++step) resumed.step();
  omp_set_num_threads(threads);
  EXPECT_EQ(resumed.snapshot().particles.position, simulation.snapshot().particles.position);
}

// Each choice of each setting, and some numbers. A run that works has released stars into both tails.
TEST(Spray, WorksWithEveryOtherSettingOrIsRefusedByName) {
  Scene listed = sprayed_circular_orbit(20);
  listed.galaxies[0].stream.duration = 0.1;
  listed.age = 0.2;
  std::vector<std::pair<std::string, std::string>> edits = {{"dimensions", "2"},
                                                            {"power", "1"},
                                                            {"G", "0"},
                                                            {"periodic", "10"},
                                                            {"drag", "0.01"},
                                                            {"field", "0,0,0.1"},
                                                            {"galaxy.gas.mass", "1e-7"},
                                                            {"galaxy.black_hole.mass", "1e-7"},
                                                            {"galaxy.halo.mass", "1e-6"},
                                                            {"galaxy.bulge.mass", "0"},
                                                            {"galaxy.velocity", "0,0,0"},
                                                            {"galaxy.disc.mass", "1e-6"}};
  for (const Setting& setting : settings_of(listed)) {
    const Choice* const choice = std::get_if<Choice>(&setting.value);
    if (choice == nullptr || setting.effect == Effect::redraws || setting.key == "units" ||
        setting.key == "potential.1.kind" || setting.key.ends_with("stream.model"))
      continue;
    for (const std::string_view name : choice->names) edits.emplace_back(setting.key, name);
  }
  for (const auto& [key, value] : edits) {
    SCOPED_TRACE(fmt::format("{} = {}", key, value));
    Scene scene = listed;
    assign(scene, key, value);
    try {
      Simulation simulation = start_simulation(scene);
      simulation.run_until(0);
      const Snapshot now = simulation.snapshot();
      EXPECT_GT(spread_of(now.particles.position).median_radius, 0.005);
      EXPECT_TRUE(std::isfinite(spread_of(now.particles.position).outer_radius));
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::AnyOf(testing::HasSubstr(key.substr(key.rfind('.') + 1)),
                                               testing::HasSubstr(value)));
    }
  }
  listed.potentials.clear();
  EXPECT_THAT([&] { start_simulation(listed); }, throws_input_error("needs a host"));
  listed = sprayed_circular_orbit(20);
  listed.galaxies[0].stream.duration.reset();
  EXPECT_THAT([&] { start_simulation(listed); }, throws_input_error("give age or galaxy.1.stream.duration"));
}

}  // namespace
}  // namespace sombrero::test
