#include "analysis/order_statistics.h"

#include <omp.h>

#include <numeric>

#include "sombrero/core/random.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/structure.h"
#include "support/samples.h"

namespace sombrero::test {
namespace {

TEST(OrderStatistics, AgreeWithSortingWhateverTheSpreadAndTheTies) {
  const std::vector<std::function<double(Random&)>> draws = {
      [](Random& random) { return random.uniform(); },
      [](Random& random) { return std::exp(100 * random.normal()); },
      [](Random& random) { return std::floor(5 * random.uniform()); },
      [](Random& random) { return 1 + 1e-13 * random.uniform(); },
      [](Random& random) { return random.uniform() < 0.999 ? 0 : HUGE_VAL; }};
  for (const auto& draw : draws) {
    Random random(3);
    std::vector<double> values(40'000), masses(values.size());
    for (double& value : values) value = draw(random);
    std::vector<std::uint32_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return values[i]; });
    for (const std::size_t rank : {0, 1, 12'345, 39'999}) {
      EXPECT_EQ(value_at_rank(values, rank), values[order[rank]]);
      std::vector<std::uint32_t> lowest(order.data(), order.data() + rank);
      std::ranges::sort(lowest);
      EXPECT_EQ(indices_of_lowest(values, rank), lowest);
    }
    for (const bool are_equal : {true, false}) {
      std::vector<glm::dvec2> samples;
      for (std::size_t i = 0; i < values.size(); ++i)
        samples.emplace_back(values[i], masses[i] = are_equal ? 0.1 : std::exp(3 * random.normal()));
      const std::vector<double> found = weighted_quantiles(values, {masses}, Diagnostics::kLagrangianParts);
      for (std::size_t k = 0; k < found.size(); ++k)
        EXPECT_EQ(found[k], weighted_quantile(samples, Diagnostics::kLagrangianParts[k]));
    }
  }
}

/// A hot sphere, of which about half escapes over several rounds.
Snapshot evaporating_ball() {
  Snapshot ball{plummer_ball(40'000, 10)};
  Random random(4);
  for (std::size_t i = 0; i < ball.particles.size(); ++i) {
    ball.particles.velocity[i] = random.uniform(0, 1.4) * random.direction(3);
    ball.particles.component[i] = i % 3 == 0 ? Component::disc : Component::bulge;
  }
  return ball;
}

TEST(BoundMass, IsThatOfAFullSortInEachRound) {
  const Snapshot ball = evaporating_ball();
  const Particles& all = ball.particles;
  const Scene scene = scene_with(Method::tree, Device::cpu, 0.05);
  const GalaxyStructure galaxy(scene, ball);
  const auto depth = [&](std::size_t i) {
    return -1 / std::hypot(glm::distance(all.position[i], galaxy.centre()), 0.05);
  };
  std::vector<std::size_t> rows(all.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::sort(rows, {}, depth);
  double inner = 0;
  for (std::size_t before = 0; std::exchange(before, rows.size()) != rows.size();) {
    double outer = inner = 0;
    for (const std::size_t i : rows) outer += all.mass[i] * depth(i);
    std::vector<std::size_t> bound;
    for (const std::size_t i : rows) {
      outer -= all.mass[i] * depth(i);
      if (square(glm::distance(all.velocity[i], galaxy.velocity())) / 2 + inner * depth(i) + outer <= 0)
        bound.push_back(i);
      inner += all.mass[i];
    }
    rows = bound;
  }
  EXPECT_THAT(inner, testing::AllOf(testing::Gt(0.1), testing::Lt(0.8)));
  EXPECT_NEAR(galaxy.bound_mass(), inner, 1e-12);
}

TEST(Measurements, DoNotDependOnTheNumberOfThreads) {
  Simulation ball(scene_with(Method::central, Device::cpu, 0.05), evaporating_ball());
  const Snapshot now = ball.snapshot();
  const auto measure = [&](int threads) {
    const int usual = omp_get_max_threads();
    omp_set_num_threads(threads);
    const Diagnostics totals = diagnose(ball);
    const GalaxyStructure galaxy(ball.scene(), now);
    const std::array values = {totals.energy(),
                               totals.virial_ratio,
                               totals.angular_momentum.z,
                               totals.lagrangian_radii[1],
                               galaxy.centre().x,
                               galaxy.bound_mass(),
                               galaxy.disc_thickness(),
                               galaxy.bar_strength(),
                               galaxy.profiles({1}).at(Component::bulge)[0].dispersion,
                               galaxy.rotation_curves({1}).at(Component::bulge)[0]};
    omp_set_num_threads(usual);
    return values;
  };
  EXPECT_EQ(measure(1), measure(3));
}

}  // namespace
}  // namespace sombrero::test
