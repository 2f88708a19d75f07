#pragma once

// A k-d tree of float64 points, for measurements. BoxTree is faster, but its float32 boxes cannot resolve a
// hard binary, and it finds neighbours only within a known radius.

#include <cstdint>
#include <span>
#include <vector>

#include "numerics/force_setup.h"

namespace sombrero {

/// No result depends on the number of threads, and many threads may search at once.
class PointTree {
 public:
  struct Point {
    Vec3 position;
    std::uint32_t index;  // in the list that the tree was built from
  };
  struct Neighbour {
    double distance2;
    std::uint32_t index;
  };

  /// `box` is the side of a periodic box, or 0. In a box, searches reach at most half of that side.
  explicit PointTree(std::span<const Vec3> positions, double box = 0);

  /// Replaces `found` by the `count` nearest points, the nearest first. A point at the centre counts.
  void find_nearest(const Vec3& centre, std::size_t count, std::vector<Neighbour>& found) const;
  /// Replaces `found` by the points nearer than `radius`, in no order.
  void find_within(const Vec3& centre, double radius, std::vector<Neighbour>& found) const;

  /// In an order in which consecutive points are close, so that searches in that order stay in the cache.
  [[nodiscard]] std::span<const Point> points() const { return points_; }
  /// Ranges of points(). Each has 8 to 15, unless the whole tree has fewer.
  [[nodiscard]] std::vector<IndexRange> leaves() const;

 private:
  struct Split {
    int axis = 0;
    double at = 0;
  };

  void split(IndexRange node);
  /// These call visit(neighbour) for each point within the squared distance `reach2`, which it may reduce.
  template <class Visit>
  void walk(IndexRange node, const Vec3& centre, const double& reach2, Visit& visit) const;
  template <class Visit>
  void walk_images(const Vec3& centre, const double& reach2, Visit visit) const;

  std::vector<Point> points_;
  std::vector<Split> splits_;  // by a node's middle over the smallest leaf's size, which no two nodes share
  double box_;
};

}  // namespace sombrero
