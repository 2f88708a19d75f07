#include "spatial/point_tree.h"

#include <algorithm>

namespace sombrero {
namespace {

constexpr std::size_t kSmallestPointLeaf = 8;

bool is_point_leaf(IndexRange node) { return node.size() < 2 * kSmallestPointLeaf; }
std::size_t middle_point_of(IndexRange node) { return (node.begin + node.end) / 2; }

Vec3 inside_box(const Vec3& position, double box) {
  return box > 0 ? box * glm::fract(position / box) : position;
}

void list_point_leaves(IndexRange node, std::vector<IndexRange>& leaves) {
  if (is_point_leaf(node)) return leaves.push_back(node);
  list_point_leaves({node.begin, middle_point_of(node)}, leaves);
  list_point_leaves({middle_point_of(node), node.end}, leaves);
}

}  // namespace

PointTree::PointTree(std::span<const Vec3> positions, double box)
    : points_(positions.size()), splits_(positions.size() / kSmallestPointLeaf + 1), box_(box) {
  for (std::uint32_t i = 0; i < points_.size(); ++i) points_[i] = {inside_box(positions[i], box), i};
#pragma omp parallel if (points_.size() > kRecordsWorthThreads)
#pragma omp single
  split({0, points_.size()});
}

// Halves the node across its longest side.
void PointTree::split(IndexRange node) {
  if (is_point_leaf(node)) return;
  const std::span<Point> points = std::span(points_).subspan(node.begin, node.size());
  Vec3 low(HUGE_VAL), high(-HUGE_VAL);
  for (const Point& point : points) {
    low = glm::min(low, point.position);
    high = glm::max(high, point.position);
  }
  const Vec3 sides = high - low;
  const int axis = sides.x >= std::max(sides.y, sides.z) ? 0 : (sides.y >= sides.z ? 1 : 2);
  const double Vec3::*const coordinate = std::array{&Vec3::x, &Vec3::y, &Vec3::z}[axis];
  const std::size_t middle = middle_point_of(node);
  std::ranges::nth_element(points, points.begin() + static_cast<std::ptrdiff_t>(middle - node.begin), {},
                           [coordinate](const Point& point) { return point.position.*coordinate; });
  splits_[middle / kSmallestPointLeaf] = {axis, points_[middle].position[axis]};
#pragma omp task if (points.size() > kRecordsWorthThreads)
  split({node.begin, middle});
  split({middle, node.end});
}

template <class Visit>
void PointTree::walk(IndexRange node, const Vec3& centre, const double& reach2, Visit& visit) const {
  if (is_point_leaf(node)) {
    for (std::size_t i = node.begin; i < node.end; ++i) {
      const Vec3 gap = points_[i].position - centre;
      const double distance2 = glm::dot(gap, gap);
      if (distance2 < reach2) visit(Neighbour{distance2, points_[i].index});
    }
    return;
  }
  const std::size_t middle = middle_point_of(node);
  const Split& plane = splits_[middle / kSmallestPointLeaf];
  const double beyond = centre[plane.axis] - plane.at;
  const IndexRange lower{node.begin, middle}, upper{middle, node.end};
  walk(beyond < 0 ? lower : upper, centre, reach2, visit);
  if (square(beyond) < reach2) walk(beyond < 0 ? upper : lower, centre, reach2, visit);
}

template <class Visit>
void PointTree::walk_images(const Vec3& centre, const double& reach2, Visit visit) const {
  const Vec3 inside = inside_box(centre, box_);
  // Within half a box, no point has two images.
  const auto visit_nearest_image = [&](const Neighbour& neighbour) {
    if (box_ == 0 || neighbour.distance2 < square(box_ / 2)) visit(neighbour);
  };
  walk({0, points_.size()}, inside, reach2, visit_nearest_image);
  const Vec3 shift = -box_ * glm::sign(inside - box_ / 2), to_faces = glm::min(inside, box_ - inside);
  for (int image = 1; box_ > 0 && image < 8; ++image) {
    const Vec3 crossed(image & 1, (image >> 1) & 1, image >> 2);
    if (glm::dot(crossed, to_faces * to_faces) < reach2 && largest_coordinate(crossed * to_faces) < box_ / 2)
      walk({0, points_.size()}, inside + crossed * shift, reach2, visit_nearest_image);
  }
}

void PointTree::find_nearest(const Vec3& centre, std::size_t count, std::vector<Neighbour>& found) const {
  found.clear();
  double reach2 = HUGE_VAL;
  walk_images(centre, reach2, [&](const Neighbour& neighbour) {
    if (found.size() < count) found.emplace_back();
    std::size_t k = found.size() - 1;
    for (; k > 0 && found[k - 1].distance2 > neighbour.distance2; --k) found[k] = found[k - 1];
    found[k] = neighbour;
    if (found.size() == count) reach2 = found.back().distance2;
  });
}

void PointTree::find_within(const Vec3& centre, double radius, std::vector<Neighbour>& found) const {
  found.clear();
  walk_images(centre, square(radius), [&](const Neighbour& neighbour) { found.push_back(neighbour); });
}

std::vector<IndexRange> PointTree::leaves() const {
  std::vector<IndexRange> all;
  if (!points_.empty()) list_point_leaves({0, points_.size()}, all);
  return all;
}

}  // namespace sombrero
