#pragma once

// A tree of boxes over points that are in a compact order already. Each box holds sixteen points, or sixteen
// boxes of the level below, so one vector tests all of a box's children and no links are stored.

#include <array>
#include <span>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero::cpu {

class BoxTree {
 public:
  static constexpr std::size_t kWidth = 16;

  /// Sixteen boxes. Those past the end of a level are too far away to be found.
  struct alignas(64) Siblings {
    std::array<std::array<float, kWidth>, 3> centre, extent;  // by axis; the extent is half the side
    std::array<float, kWidth> inverse_reach;                  // of the farthest-reaching point within
  };

  /// A point's fourth float is the inverse of how far it reaches.
  void fit(std::span<const Record> points);

  /// The first is the boxes around the points, and the last has one set of siblings.
  std::vector<std::vector<Siblings>> levels;
};

}  // namespace sombrero::cpu
