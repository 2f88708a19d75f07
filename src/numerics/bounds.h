#pragma once

#include <span>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// An axis-aligned bounding box.
struct Bounds {
  Vec3 low{HUGE_VAL};
  Vec3 high{-HUGE_VAL};

  [[nodiscard]] double longest_side() const { return largest_coordinate(high - low); }
};

inline Bounds bounds_of(std::span<const Vec3> positions) {
  Bounds bounds;
  for (const Vec3& position : positions) {
    bounds.low = glm::min(bounds.low, position);
    bounds.high = glm::max(bounds.high, position);
  }
  return bounds;
}

}  // namespace sombrero
