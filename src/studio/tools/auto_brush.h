#pragma once

#include "sombrero/core/random.h"

namespace sombrero::studio {

/// Moves the brush by itself, on a smooth random walk within a circle of radius 1.
class AutoBrush {
 public:
  void advance(double seconds);
  [[nodiscard]] glm::dvec2 position() const { return position_; }
  [[nodiscard]] double pressure() const {
    return 0.55 + 0.3 * std::sin(1.7 * time_) + 0.15 * std::sin(4.3 * time_);
  }

 private:
  Random random_{7};
  double time_ = 0;
  double remainder_ = 0;  // seconds left over from the last whole tick
  glm::dvec2 position_{0.4, 0};
  double heading_ = kPi / 2;
  double turn_rate_ = 0;  // radians per second
};

}  // namespace sombrero::studio
