#include "studio/tools/auto_brush.h"

#include <algorithm>

namespace sombrero::studio {

// Fixed ticks make the path the same at any frame rate.
void AutoBrush::advance(double seconds) {
  constexpr double kTick = 0.01;
  constexpr double kSpeed = 0.55;
  const int ticks = static_cast<int>((remainder_ + seconds) / kTick);
  remainder_ += seconds - ticks * kTick;
  for (int tick = 0; tick < ticks; ++tick) {
    time_ += kTick;
    turn_rate_ += -1.5 * turn_rate_ * kTick + 3 * std::sqrt(kTick) * random_.normal();
    const double angle_to_centre = std::remainder(std::atan2(-position_.y, -position_.x) - heading_, 2 * kPi);
    heading_ += kTick * (turn_rate_ + 8 * angle_to_centre * std::pow(glm::length(position_), 4));
    position_ += kTick * kSpeed * glm::dvec2(std::cos(heading_), std::sin(heading_));
    position_ /= std::max(glm::length(position_), 1.0);
  }
}

}  // namespace sombrero::studio
