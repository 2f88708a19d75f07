// The density at a particle is the mass of its k - 1 nearest neighbours over the volume that reaches the kth,
// which is unbiased for random points (Casertano and Hut 1985). To save time, the few particles in each leaf
// of a k-d tree share the density at one of them.

#include "analysis/neighbour_density.h"
#include "sombrero/engine/measures.h"

namespace sombrero {

double NeighbourDensity::at(const Vec3& position, std::vector<PointTree::Neighbour>& nearest) const {
  tree.find_nearest(position, neighbours + 2, nearest);
  if (nearest.empty()) return 0;
  double mass = 0;
  // The particle itself counts only if there are too few others.
  for (std::size_t k = nearest.size() == neighbours + 2 ? 1 : 0; k + 1 < nearest.size(); ++k)
    mass += masses[nearest[k].index];
  const double radius = std::max(std::sqrt(nearest.back().distance2), least_radius);
  return radius > 0 ? mass / (kPi * square(radius) * (axes == 2 ? 1 : 4 * radius / 3)) : 0;
}

std::vector<double> local_densities(const Scene& scene, const Particles& particles) {
  constexpr std::size_t kNeighbours = 32;
  const auto count = static_cast<double>(particles.size());
  std::vector<double> equal_masses;
  if (static_cast<double>(std::ranges::count(particles.mass, 0.0)) > 0.9 * count) {
    const double total = totals_of(particles).mass;
    equal_masses.assign(particles.size(), (total > 0 ? total : 1) / count);
  }
  const PointTree tree(particles.position, scene.periodic);
  const NeighbourDensity estimate{tree, equal_masses.empty() ? particles.mass : equal_masses, kNeighbours,
                                  scene.axes(), 0.01 * scene.law().softening};
  const std::vector<IndexRange> leaves = tree.leaves();
  std::vector<double> densities(particles.size());
  std::vector<PointTree::Neighbour> nearest;
#pragma omp parallel for schedule(dynamic, 256) firstprivate(nearest)
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    const auto points = tree.points().subspan(leaves[k].begin, leaves[k].size());
    const double density = estimate.at(points[points.size() / 2].position, nearest);
    for (const PointTree::Point& point : points) densities[point.index] = density;
  }
  return densities;
}

}  // namespace sombrero
