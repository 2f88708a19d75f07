#pragma once

#include <algorithm>

#include "app/quality.h"
#include "app/runner.h"

namespace sombrero::app {

/// What frames cost on this machine, and how much work each is given.
struct FrameBudget {
  bool software_renderer = false;
  Quality measured_quality = Quality::low;
  double drawing_seconds = 0, frame_seconds = 0;  // running averages
  int speed = 0;                                  // steps per frame; 0 leaves the choice to steps_per_frame()

  [[nodiscard]] QualityLimits limits(Quality chosen) const {
    return limits_of(chosen == Quality::automatic ? measured_quality : chosen);
  }

  /// The user's setting if there is one. Otherwise 1, or on a GPU as many steps as fit in half a frame, up to
  /// 4.
  [[nodiscard]] int steps_per_frame(const Status& status) const {
    constexpr double kHalfAFrame = 1.0 / 120;
    constexpr double kMaxSteps = 4;  // more would make a galaxy spin too fast to follow
    if (speed > 0) return speed;
    if (status.device == Device::cpu || status.force_seconds <= 0 || status.playing_back) return 1;
    return static_cast<int>(std::clamp(kHalfAFrame / status.force_seconds, 1.0, kMaxSteps));
  }
};

}  // namespace sombrero::app
