#pragma once

#include <vector>

#include "sombrero/core/analytic_potential.h"

namespace sombrero {

/// A spherical field that moves as one body. It attracts every particle and feels the reaction, so
/// momentum and energy are conserved.
struct RigidHalo {
  static constexpr int kIntervals = 1024;

  Vec3 position{0};
  Vec3 velocity{0};
  double mass = 0;
  double scale = 1;
  std::size_t galaxy = 0;
  /// Inward acceleration and potential at equal steps of r / (r + scale), from 0 to 1.
  std::vector<glm::dvec2> table;

  /// The inward acceleration and the potential at that distance from the centre.
  [[nodiscard]] glm::dvec2 at(double r) const;
};

}  // namespace sombrero
