#pragma once

#include <span>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// The part of a satellite galaxy that its own gravity still holds, in the frame's units.
class BoundCore {
 public:
  /// From a few hundred of its particles, each of which stands for `weight` times its mass.
  BoundCore(std::span<const Record> bodies, std::span<const Record> velocities, double weight,
            double softening);

  [[nodiscard]] const Vec3& centre() const { return centre_; }
  [[nodiscard]] const Vec3& velocity() const { return velocity_; }
  /// 0 if it has dissolved.
  [[nodiscard]] double radius() const;
  [[nodiscard]] double mass_within(double r) const;

 private:
  Vec3 centre_{0};
  Vec3 velocity_{0};
  std::vector<glm::dvec2> members_;  // distance from the centre, and mass
};

}  // namespace sombrero
