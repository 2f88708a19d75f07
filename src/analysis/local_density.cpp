// The density at a particle is the mass of its k - 1 nearest neighbours over the volume that reaches the kth,
// which is unbiased for random points (Casertano and Hut 1985). To save time, the few particles in each leaf
// of a k-d tree share the density at one of them.

#include <algorithm>

#include "numerics/force_setup.h"
#include "sombrero/engine/measures.h"

namespace sombrero {
namespace {

class DensityTree {
 public:
  struct Point {
    Vec3 position;
    double mass;
    std::size_t row;
  };

  DensityTree(const Scene& scene, std::vector<Point> points)
      : points_(std::move(points)),
        splits_(points_.size() / kSmallestLeaf + 1),
        box_(scene.periodic),
        axes_(scene.axes()),
        least_radius_(0.01 * scene.law().softening) {
#pragma omp parallel
#pragma omp single
    split({0, points_.size()});
  }

  [[nodiscard]] std::vector<double> densities() const {
    std::vector<double> result(points_.size());
#pragma omp parallel
#pragma omp single
    fill({0, points_.size()}, result);
    return result;
  }

 private:
  static constexpr std::size_t kNeighbours = 32, kSmallestLeaf = 8, kWorthATask = 4096;

  struct Split {
    int axis = 0;
    double at = 0;
  };
  /// Squared distances beside masses, as a heap with the farthest first. It includes the particle itself.
  using Nearest = std::vector<std::pair<double, double>>;

  static bool is_leaf(IndexRange node) { return node.end - node.begin < 2 * kSmallestLeaf; }
  static std::size_t middle_of(IndexRange node) { return (node.begin + node.end) / 2; }
  static double reach2_of(const Nearest& nearest) {
    return nearest.size() > kNeighbours + 1 ? nearest[0].first : HUGE_VAL;
  }

  /// Halves the node across its longest side.
  void split(IndexRange node) {
    if (is_leaf(node)) return;
    const std::span<Point> points = std::span(points_).subspan(node.begin, node.end - node.begin);
    Vec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (const Point& point : points) {
      low = glm::min(low, point.position);
      high = glm::max(high, point.position);
    }
    const Vec3 sides = high - low;
    const int axis = sides.x >= std::max(sides.y, sides.z) ? 0 : (sides.y >= sides.z ? 1 : 2);
    const std::size_t middle = middle_of(node);
    std::ranges::nth_element(points, points.begin() + static_cast<std::ptrdiff_t>(middle - node.begin), {},
                             [axis](const Point& point) { return point.position[axis]; });
    splits_[middle / kSmallestLeaf] = {axis, points_[middle].position[axis]};
#pragma omp task if (points.size() > kWorthATask)
    split({node.begin, middle});
    split({middle, node.end});
  }

  void search(IndexRange node, const Vec3& centre, Nearest& nearest) const {
    if (is_leaf(node)) {
      for (std::size_t i = node.begin; i < node.end; ++i) {
        const Vec3 gap = points_[i].position - centre;
        if (glm::dot(gap, gap) >= reach2_of(nearest)) continue;
        if (std::isfinite(reach2_of(nearest))) {
          std::ranges::pop_heap(nearest);
          nearest.pop_back();
        }
        nearest.emplace_back(glm::dot(gap, gap), points_[i].mass);
        std::ranges::push_heap(nearest);
      }
      return;
    }
    const std::size_t middle = middle_of(node);
    const Split& plane = splits_[middle / kSmallestLeaf];
    const double beyond = centre[plane.axis] - plane.at;
    const IndexRange lower{node.begin, middle}, upper{middle, node.end};
    search(beyond < 0 ? lower : upper, centre, nearest);
    if (square(beyond) < reach2_of(nearest)) search(beyond < 0 ? upper : lower, centre, nearest);
  }

  [[nodiscard]] double density_at(const Point& point) const {
    Nearest nearest;
    nearest.reserve(kNeighbours + 2);
    search({0, points_.size()}, point.position, nearest);
    // In a box, the images beyond the nearest faces.
    const Vec3 shift = -box_ * glm::sign(point.position - box_ / 2);
    const Vec3 to_faces = glm::min(point.position, box_ - point.position);
    for (int image = 1; box_ > 0 && image < 1 << axes_; ++image) {
      const Vec3 crossed(image & 1, (image >> 1) & 1, image >> 2);
      if (glm::dot(crossed, to_faces * to_faces) < reach2_of(nearest) &&
          largest_coordinate(crossed * to_faces) < box_ / 2)
        search({0, points_.size()}, point.position + crossed * shift, nearest);
    }
    if (nearest.empty()) return 0;
    double mass = 0;
    for (const auto& neighbour : std::span(nearest).subspan(1)) mass += neighbour.second;
    // The particle itself counts only if there are too few others.
    if (nearest.size() > kNeighbours + 1) mass = std::max(mass - point.mass, 0.0);
    const double radius = std::max(std::sqrt(nearest[0].first), least_radius_);
    return radius > 0 ? mass / (axes_ == 2 ? kPi * square(radius) : 4 * kPi / 3 * std::pow(radius, 3)) : 0;
  }

  void fill(IndexRange node, std::vector<double>& densities) const {
    if (node.begin == node.end) return;
    if (is_leaf(node)) {
      const double density = density_at(points_[middle_of(node)]);
      for (std::size_t i = node.begin; i < node.end; ++i) densities[points_[i].row] = density;
      return;
    }
#pragma omp task shared(densities) if (node.end - node.begin > kWorthATask)
    fill({node.begin, middle_of(node)}, densities);
    fill({middle_of(node), node.end}, densities);
  }

  std::vector<Point> points_;
  std::vector<Split> splits_;  // by a node's middle over kSmallestLeaf, which no two nodes share
  double box_;
  int axes_;
  double least_radius_;  // for particles at one point
};

}  // namespace

std::vector<double> local_densities(const Scene& scene, const Particles& particles) {
  const auto count = static_cast<double>(particles.size());
  const bool mostly_massless = static_cast<double>(std::ranges::count(particles.mass, 0.0)) > 0.9 * count;
  const double total = totals_of(particles).mass;
  const double equal_part = (total > 0 ? total : 1) / count;
  std::vector<DensityTree::Point> points(particles.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3& x = particles.position[i];
    points[i] = {scene.periodic > 0 ? scene.periodic * glm::fract(x / scene.periodic) : x,
                 mostly_massless ? equal_part : particles.mass[i], i};
  }
  return DensityTree(scene, std::move(points)).densities();
}

}  // namespace sombrero
