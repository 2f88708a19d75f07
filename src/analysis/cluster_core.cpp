// Each star has a density rho, from the distance to its sixth nearest neighbour. Then
//   centre = sum(rho x) / sum(rho),   density = sum(rho^2) / sum(rho)        (Casertano and Hut 1985)
//   radius^2 = sum(rho^2 |x - centre|^2) / sum(rho^2)                        (as in NBODY6 and PeTar).

#include "analysis/cluster_core.h"

#include "analysis/neighbour_density.h"
#include "compute/cpu/chunks.h"

namespace sombrero {

ClusterCore find_core(const PointTree& tree, std::span<const double> masses, int axes) {
  constexpr std::size_t kInnerNeighbours = 5;
  // Tidal tails have little density but a long lever arm, so the sums are repeated within this many radii.
  constexpr double kReach = 10;
  constexpr int kPasses = 4;
  const std::span<const PointTree::Point> points = tree.points();
  if (points.size() < kInnerNeighbours + 2) return {};
  const NeighbourDensity estimate{tree, masses, kInnerNeighbours, axes};
  std::vector<double> densities(points.size());
  std::vector<PointTree::Neighbour> nearest;
#pragma omp parallel for schedule(dynamic, 256) firstprivate(nearest)
  for (std::size_t k = 0; k < points.size(); ++k) densities[k] = estimate.at(points[k].position, nearest);

  const auto densest = std::ranges::max_element(densities);
  ClusterCore core{points[densest - densities.begin()].position, HUGE_VAL, *densest};
  if (*densest == 0) return {};
  for (int pass = 0; pass < kPasses && core.radius > 0; ++pass) {
    const auto [first, second, spread] = cpu::ordered_sums<3>(points.size(), [&](auto& sums, std::size_t k) {
      const Vec3 offset = points[k].position - core.centre;
      const double weight = glm::length(offset) <= kReach * core.radius ? densities[k] / *densest : 0;
      sums[0] += weight * glm::dvec4(offset, 1);
      sums[1] += square(weight) * glm::dvec4(offset, 1);
      sums[2].x += square(weight) * glm::dot(offset, offset);
    });
    const Vec3 shift = Vec3(first) / first.w;
    const double radius2 = (spread.x - 2 * glm::dot(shift, Vec3(second))) / second.w + glm::dot(shift, shift);
    core = {core.centre + shift, std::sqrt(std::max(radius2, 0.0)), *densest * second.w / first.w};
  }
  return core;
}

}  // namespace sombrero
