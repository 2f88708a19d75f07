#include "app/fast_forward.h"

#include <algorithm>

#include "scene/age.h"

namespace sombrero::app {

bool FastForward::has_goal() const {
  const std::shared_ptr<Snapshot>& file = status_.input.particles;
  const Scene& scene = status_.input.scene;
  return !status_.playing_back && !scene.backwards && goal() > (file ? file->time : time_of_start(scene));
}

void FastForward::start() {
  runner_.play(false);
  is_on_ = true;
  run_.reset();
}

void FastForward::stop() {
  if (std::exchange(is_on_, false)) runner_.play(false);
}

double FastForward::progress() const {
  return run_ && goal() > from_ ? std::clamp((status_.time - from_) / (goal() - from_), 0.0, 1.0) : 0;
}

void FastForward::go_on() {
  constexpr double kStrideSeconds = 0.5;
  if (status_.playing || (run_ && run_ != status_.run) ||
      std::ranges::any_of(status_.notices, &Notice::is_error))
    is_on_ = false;
  if (!is_on_ || editor_.is_waiting() || !status_.caught_up || status_.activity == Status::Activity::stepping)
    return;
  const double dt = status_.input.scene.dt.value_or(1);
  const double rounding = 1e-6 * dt;
  const double left = goal() - status_.time;
  if (!run_ && left < -rounding && has_goal()) return editor_.restart();
  if (left < rounding) return stop();
  if (!run_) {
    run_ = status_.run;
    from_ = status_.time;
    stride_ = 1;
  } else {
    stride_ = std::max(std::floor(stride_ * std::min(kStrideSeconds / stride_clock_.seconds(), 4.0)), 1.0);
  }
  // Equal steps all the way, so that the result does not depend on the strides.
  const double steps = studio::steps_within(left, dt);
  stride_clock_ = {};
  runner_.advance(left * std::min(stride_ / steps, 1.0));
}

}  // namespace sombrero::app
