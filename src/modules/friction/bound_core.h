#pragma once

#include <span>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// The part of a satellite galaxy that is still gravitationally bound to it, in the frame's units.
class BoundCore {
 public:
  /// Takes a sample of a few hundred particles, each of which represents `weight` times its mass.
  BoundCore(std::span<const Record> bodies, std::span<const Record> velocities, double weight,
            double softening);

  [[nodiscard]] const Vec3& centre() const { return centre_; }
  [[nodiscard]] const Vec3& velocity() const { return velocity_; }
  /// The distance of the farthest bound particle, or 0 if the galaxy has dissolved.
  [[nodiscard]] double radius() const;
  [[nodiscard]] double mass_within(double r) const;

 private:
  Vec3 centre_{0};
  Vec3 velocity_{0};
  std::vector<glm::dvec2> members_;  // distance from the centre, and mass
};

}  // namespace sombrero
