#pragma once

#include <span>

#include "sombrero/core/vectors.h"

namespace sombrero::cpu {

/// The accelerations from a radial table, with SIMD and in float32.
struct RadialTableKernel {
  std::span<const float> inward;  // formulas::reduced_acceleration() of each entry
  float scale;
  glm::vec3 centre;
  bool periodic;  // whether each body feels the nearest image of the centre, in the unit box
  float share;    // multiplies the accelerations

  /// Adds to each body's force, and returns the sum of mass times what was added.
  [[nodiscard]] Vec3 add_accelerations(std::span<const Record> bodies, std::span<Record> forces) const;
};

}  // namespace sombrero::cpu
