#pragma once

#include <vector>

#include "sombrero/core/analytic_potential.h"

namespace sombrero {

/// A spherical field that moves as one body. It attracts every particle and feels the reaction, so
/// momentum and energy are conserved. A body of recoiling potentials has the same record, without a table,
/// since the scene gives its field.
struct RigidHalo {
  static constexpr int kIntervals = 1024;
  static constexpr std::size_t kNoGalaxy = UINT32_MAX;

  Vec3 position{0};
  Vec3 velocity{0};
  double mass = 0;
  double scale = 1;
  std::size_t galaxy = 0;
  /// Inward acceleration and potential at equal steps of r / (r + scale), from 0 to 1.
  std::vector<glm::dvec2> table;
  /// Only for recoiling potentials: the position and velocity that the scene gives them, which identify
  /// them. `mass` is then their inertia, and `galaxy` is kNoGalaxy.
  std::optional<HostMotion> stated = {};

  [[nodiscard]] bool is_potential() const { return stated.has_value(); }
  /// The inward acceleration and the potential at that distance from the centre. Zero without a table.
  [[nodiscard]] glm::dvec2 at(double r) const;
};

}  // namespace sombrero
