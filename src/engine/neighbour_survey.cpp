#include "engine/neighbour_survey.h"

#include "engine/sampling.h"
#include "numerics/bounds.h"
#include "numerics/quantile.h"

namespace sombrero {
namespace {

struct Nearest {
  std::size_t row = 0;
  double distance2 = HUGE_VAL;
  double second_distance2 = HUGE_VAL;
};

Nearest nearest_to(const Vec3& point, const Particles& particles, std::span<const std::size_t> rows,
                   double period) {
  Nearest nearest;
  for (const std::size_t row : rows) {
    const Vec3 offset = nearest_image(particles.position[row] - point, period);
    const double r2 = glm::dot(offset, offset);
    if (r2 >= nearest.second_distance2 || r2 == 0) continue;
    nearest.second_distance2 = std::max(r2, nearest.distance2);
    if (r2 < nearest.distance2) std::tie(nearest.row, nearest.distance2) = std::pair(row, r2);
  }
  return nearest;
}

/// The nearest neighbour must be a hundred times nearer than the next. By chance that happens to one particle
/// in 1e6, or 1e4 in a plane. Slightly offset copies of one particle have no orbital speed, and do not count.
bool is_binary(const Scene& scene, const Particles& particles, std::size_t row, const Nearest& nearest) {
  if (!(nearest.distance2 < 1e-4 * nearest.second_distance2)) return false;
  const Vec3 velocity = particles.velocity[row] - particles.velocity[nearest.row];
  const double circular2 =
      scene.gravity() * (particles.mass[row] + particles.mass[nearest.row]) / std::sqrt(nearest.distance2);
  const double speed2 = glm::dot(velocity, velocity);
  return speed2 < 2 * circular2 && speed2 > 0.1 * circular2;
}

}  // namespace

double wrapping_period(const Scene& scene, const std::vector<Vec3>& positions) {
  if (scene.periodic == 0) return 0;
  return bounds_of(positions).longest_side() > scene.periodic ? scene.periodic : 0;
}

NeighbourSurvey::NeighbourSurvey(const Scene& scene, const Particles& particles,
                                 std::span<const std::size_t> rows) {
  constexpr std::size_t kProbes = 256;
  // Searching more particles would take several times as long as reading them. Above this count only a sample
  // is searched, which cannot reveal binaries.
  constexpr std::size_t kMaxSearched = 200'000;
  if (rows.empty()) return;
  std::vector<std::size_t> searched = spread_sample(rows.size(), kMaxSearched);
  for (std::size_t& row : searched) row = rows[row];
  const double period = wrapping_period(scene, particles.position);
  const std::vector<std::size_t> probes = spread_sample(searched.size(), kProbes);
  std::vector<double> distances(probes.size());
  int binaries = 0;
#pragma omp parallel for reduction(+ : binaries) if (searched.size() > kProbes)
  for (std::size_t p = 0; p < probes.size(); ++p) {
    const std::size_t row = searched[probes[p]];
    const Nearest nearest = nearest_to(particles.position[row], particles, searched, period);
    distances[p] = std::sqrt(nearest.distance2);
    if (searched.size() == rows.size() && is_binary(scene, particles, row, nearest)) ++binaries;
  }
  has_binaries = binaries >= 2;
  std::erase_if(distances, [](double distance) { return !std::isfinite(distance); });
  if (distances.empty()) return;
  const double sample_correction =
      std::pow(static_cast<double>(searched.size()) / static_cast<double>(rows.size()), 1.0 / scene.axes());
  inner_spacing = sample_correction * quantile(distances, 0.25);
  median_spacing = sample_correction * quantile(distances, 0.5);
}

}  // namespace sombrero
