#include "sombrero/engine/measures.h"

#include "sombrero/core/random.h"
#include "sombrero/engine/comparison.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double plummer_density(const Vec3& x) { return 3 / (4 * kPi) * std::pow(1 + glm::dot(x, x), -2.5); }

TEST(Measures, LocalDensityFollowsThePlummerLaw) {
  const Particles ball = plummer_ball(20'000);
  std::vector<double> ratios = local_densities(scene_with(Method::direct, Device::cpu, 0.01), ball);
  for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] /= plummer_density(ball.position[i]);
  EXPECT_NEAR(median_of(ratios), 1, 0.1);
}

TEST(Measures, LocalDensityIsUnbiasedInABoxAndInAClustersOutskirts) {
  Scene scene = scene_with(Method::direct, Device::cpu, 0.01);
  const Particles ball = plummer_ball(20'000, 30);
  std::vector<double> ratios, densities = local_densities(scene, ball);
  for (std::size_t i = 0; i < ball.size(); ++i) {
    if (glm::length(ball.position[i]) > 3) ratios.push_back(densities[i] / plummer_density(ball.position[i]));
  }
  EXPECT_NEAR(median_of(ratios), 1, 0.3);

  Particles box;
  Random random(1);
  for (int i = 0; i < 8000; ++i)
    box.add(1, 20.0 * Vec3(random.uniform(), random.uniform(), random.uniform()), Vec3(0));
  scene.periodic = 20;
  EXPECT_NEAR(median_of(local_densities(scene, box)), 1, 0.05);
}

TEST(Measures, ForceErrorsAgreeWithAFloat64Sum) {
  const Scene scene = scene_with(Method::blur, Device::cpu, 0.05);
  const Particles ball = plummer_ball(3000);
  const std::vector<double> errors = force_errors(scene, ball);
  const std::vector<glm::dvec4> forces = forces_on(scene, ball);
  for (std::size_t i = 0; i < errors.size(); i += 100) {
    const Vec3 exact = exact_force(scene, ball, i);
    EXPECT_NEAR(errors[i], glm::distance(Vec3(forces[i]), exact) / glm::length(exact), 2e-4);
  }
}

TEST(Measures, ThePyramidGivesTheTrueFieldBetweenParticles) {
  for (const int dimensions : {2, 3}) {
    const Scene scene = scene_with(Method::blur, Device::cpu, 0.1, dimensions);
    Particles particles = dimensions == 2 ? flat_disc(4000) : plummer_ball(4000);
    Random random(3);
    std::vector<Vec3> points = {{1e4, 0, 0}};
    while (points.size() < 60) points.push_back(random.uniform(0.3, 4) * random.direction(dimensions));
    const FieldReading reading = read_pyramid(scene, particles, points, 0);
    for (const Vec3& point : points) particles.add(0, point, Vec3(0));
    std::vector<double> errors;
    for (std::size_t k = 0; k < points.size(); ++k) {
      const glm::dvec4 exact = exact_force(scene, particles, 4000 + k);
      EXPECT_NEAR(reading.samples[k].field.w * reading.potential_unit / exact.w, 1, 0.02);
      errors.push_back(
          glm::distance(Vec3(reading.samples[k].field) * reading.acceleration_unit, Vec3(exact)) /
          glm::length(Vec3(exact)));
    }
    EXPECT_LT(median_of(errors), 0.01);
    EXPECT_EQ(reading.samples[0].depth, -1);
    EXPECT_LT(reading.samples[1].level_potential, 0);
  }
}

TEST(Measures, TheDepositedMassAddsUpAcrossBricksAndTheBoxEdge) {
  Scene scene = scene_with(Method::blur, Device::cpu, 0.004, 2);
  scene.periodic = 1;
  scene.grid = 128;
  scene.refinement = 0;
  const Particles clump = wrapped_clump(3000, 2);
  std::vector<Vec3> points;
  for (int y = 0; y < 128; ++y) {
    for (int x = 0; x < 128; ++x) points.emplace_back((x + 0.5) / 128, (y + 0.5) / 128, 0);
  }
  const FieldReading reading = read_pyramid(scene, clump, points, 0);
  double mass = 0;
  for (const FieldSample& sample : reading.samples)
    mass += sample.density * reading.density_unit / (128 * 128);
  EXPECT_NEAR(mass / totals_of(clump).mass, 1, 1e-3);
}

TEST(Measures, TheCrossoverIsWhereThePowerLawsMeet) {
  std::vector<Measurement> results;
  const Contender blur{Method::blur, Device::cpu};
  for (const std::int64_t count : sweep_counts(100'000)) {
    const auto n = static_cast<double>(count);
    results.push_back({Method::direct, Device::cpu, static_cast<std::size_t>(count), 1e-10 * n * n});
    results.push_back({Method::blur, Device::cpu, static_cast<std::size_t>(count), 7e-7 * n});
    if (count < 7000) {
      EXPECT_FALSE(crossover(blur, results));
    }
  }
  EXPECT_NEAR(crossover(blur, results).value_or(0), 7000, 1e-6);
  EXPECT_FALSE(crossover({Method::blur, Device::gpu}, results));
}

}  // namespace
}  // namespace sombrero::test
