// The speed and the error of test orbits in the Milky Way, over 3 Gyr.

#include "benchmarks.h"
#include "numerics/quantile.h"
#include "support/halo_stars.h"

namespace sombrero::benchmarks {
namespace {

struct OrbitsRun {
  double seconds, steps;  // the steps are those of one orbit
  std::vector<Vec3> positions;
};

OrbitsRun run_orbits(std::size_t count, std::optional<double> tolerance) {
  Scene scene = problems::milky_way_host();
  scene.step_tolerance = tolerance;
  Simulation simulation(scene, {problems::halo_stars(count)});
  const double seconds = fastest(1, [&] { simulation.run_until(3000); });
  return {seconds, static_cast<double>(simulation.step_counts().particle_steps) / static_cast<double>(count),
          simulation.snapshot().particles.position};
}

}  // namespace

bool orbit_speed() {
  const std::vector<Vec3> exact = run_orbits(1000, 1e-12).positions;
  const auto median_miss = [&](const OrbitsRun& run) {
    std::vector<double> parsecs(exact.size());
    for (std::size_t i = 0; i < exact.size(); ++i)
      parsecs[i] = 1000 * glm::distance(run.positions[i], exact[i]);
    return quantile(parsecs, 0.5);
  };
  Scorecard card;
  for (const double tolerance : {1e-4, 1e-6, 1e-10}) {
    const OrbitsRun run = run_orbits(10'000, tolerance);
    Scorecard::note(fmt::format("10000 orbits, step_tolerance = {:g}: seconds", tolerance), run.seconds);
    Scorecard::note("Median miss, pc", median_miss(run));
  }
  for (const std::size_t count : {kMillion / 100, kMillion}) {
    const OrbitsRun run = run_orbits(count, std::nullopt);
    Scorecard::note(fmt::format("{} orbits, by default: seconds", count), run.seconds);
    Scorecard::note("Steps of an orbit", run.steps);
    card.at_most("Median miss, pc", median_miss(run), 0.001);
  }
  return card.all_met();
}

}  // namespace sombrero::benchmarks
