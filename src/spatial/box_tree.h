#pragma once

// A bounding-volume hierarchy over points that are already in spatial order. Each box holds sixteen points,
// or sixteen boxes of the level below, so one SIMD vector tests all of a box's children and no links are
// stored.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero::cpu {

class BoxTree {
 public:
  static constexpr std::size_t kWidth = 16;

  /// Sixteen boxes. Unused boxes at the end of a level are infinitely far from any point, so no search finds
  /// them.
  struct alignas(64) Siblings {
    std::array<std::array<float, kWidth>, 3> centre, extent;  // by axis; the extent is half the side
    // Of the point inside with the largest search radius.
    std::array<float, kWidth> inverse_search_radius;
  };

  /// `low.w` is the inverse of the largest search radius inside.
  struct Bounds {
    Record low, high;
  };

  /// Builds the tree. Each point's w is the inverse of its search radius.
  void fit(std::span<const Record> points);

  /// Makes room for the leaves, all of which must then be set. In a periodic box, whose side is 1, a parent
  /// encloses one image of each child.
  void resize(std::size_t leaves, bool is_periodic);
  /// Threads may set different leaves at once.
  void set_leaf(std::size_t leaf, const Bounds& bounds);
  void set_inverse_search_radius(std::size_t leaf, float inverse) {
    levels[0][leaf / kWidth].inverse_search_radius[leaf % kWidth] = inverse;
  }
  /// Fits the boxes above these leaves, which are in order.
  void fit_above(std::vector<std::uint32_t> boxes);

  /// The first level has the boxes around the points, and the last has a single set of siblings.
  std::vector<std::vector<Siblings>> levels;

 private:
  bool is_periodic_ = false;
};

}  // namespace sombrero::cpu
