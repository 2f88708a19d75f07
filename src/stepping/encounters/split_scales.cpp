// The scales follow from the crowded parts of the system: from the distance d to the sixth nearest neighbour,
// and the typical relative speed u within it. A step moves a body by a small fraction of the reach, and the
// reach is a small fraction of d, so that subsystems stay small. The cost of a crossing time then grows as
// N^(4/3).

#include "numerics/quantile.h"
#include "stepping/encounters/split_system.h"

namespace sombrero::encounters {
namespace {

// `sombrero-benchmarks encounters` measures the time and the energy error that these give.
constexpr double kReachOverSpacing = 0.2;
constexpr double kStepsPerReach = 6;
constexpr double kStepOverFreeFall = 0.02;  // for an orbit at a body's reach, in radians

}  // namespace

SplitScales::SplitScales(std::span<const EncounterBody> bodies, double accuracy) {
  constexpr std::size_t kProbes = 96, kNeighbours = 6;
  const std::size_t stride = divide_up(bodies.size(), kProbes), probes = divide_up(bodies.size(), stride);
  std::vector<glm::vec3> positions(bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) positions[i] = bodies[i].position - bodies[0].position;
  std::vector<double> spacings(probes), times(probes);
#pragma omp parallel for
  for (std::size_t p = 0; p < probes; ++p) {
    const EncounterBody& probe = bodies[p * stride];
    std::array<std::pair<float, std::size_t>, kNeighbours> nearest;  // by rising squared distance
    nearest.fill({HUGE_VALF, p * stride});
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const glm::vec3 offset = positions[i] - positions[p * stride];
      const float r2 = glm::dot(offset, offset);
      if (r2 >= nearest.back().first || r2 == 0) continue;
      nearest.back() = {r2, i};
      std::ranges::sort(nearest);
    }
    std::vector<double> speeds;
    double mass = 0;
    for (const auto& [r2, i] : nearest) {
      speeds.push_back(glm::distance(bodies[i].velocity, probe.velocity));
      mass += bodies[i].mass;
    }
    spacings[p] = std::sqrt(nearest.back().first);
    // The median passes over the members of binaries. A cold system is limited by its free-fall time instead.
    times[p] =
        std::min(spacings[p] / quantile(speeds, 0.5), 0.6 * std::sqrt(std::pow(spacings[p], 3) / mass));
  }
  // Rounded, so that the split seldom changes.
  const auto rounded = [](double value) { return std::exp2(std::floor(4 * std::log2(value)) / 4); };
  const double spacing = quantile(spacings, 0.25);
  least_reach = rounded(kReachOverSpacing * (std::isfinite(spacing) ? spacing : 1));
  const double usual_step =
      rounded(kReachOverSpacing / kStepsPerReach * std::min(quantile(times, 0.4), 1e30));
  step = usual_step * std::sqrt(accuracy / Rules().accuracy);
  mass_at_least_reach = std::pow(least_reach, 3) * square(kStepOverFreeFall / usual_step);
}

double SplitScales::reach_of(double mass) const {
  return mass > mass_at_least_reach ? least_reach * std::cbrt(mass / mass_at_least_reach) : least_reach;
}

}  // namespace sombrero::encounters
