#pragma once

#include "scene/expansion.h"
#include "scene/frame.h"

namespace sombrero {

/// A span of time that a stepper covers in one call. Times are in the frame's units.
struct Interval {
  double start = 0;
  double end = 0;
  /// end - start, or the same span in supercomoving time if space expands. It is negative in a backward run.
  double length = 0;
  double scale_factor = 1;  // at the start
  ExpansionFactors expansion = {};
};

/// Gives steppers and modules the expansion of space, so that they need not ask whether there is any.
class Clock {
 public:
  Clock(const Scene& scene, const Frame& frame) : unit_(frame.time), max_growth_(scene.cosmology.step) {
    if (scene.cosmology.expands()) expansion_.emplace(scene);
  }

  [[nodiscard]] bool expands() const { return expansion_.has_value(); }
  /// This one takes a time in the scene's units.
  [[nodiscard]] double scale_factor_at(double scene_time) const {
    return expansion_ ? expansion_->at_time(scene_time).scale_factor : 1;
  }
  [[nodiscard]] HubbleFlow flow_at(double time) const {
    return expansion_ ? expansion_->flow_at(time * unit_).in_unit(unit_) : HubbleFlow();
  }
  /// The longest interval that cosmology.step allows.
  [[nodiscard]] double longest_interval(double time) const {
    return expansion_ ? max_growth_ / expansion_->at_time(time * unit_).rate / unit_ : HUGE_VAL;
  }
  [[nodiscard]] Interval interval(double start, double duration) const {
    const double end = start + duration;
    if (!expansion_) return {start, end, duration};
    const ExpansionFactors factors = expansion_->between(start * unit_, end * unit_);
    return {start, end, factors.length / unit_, scale_factor_at(start * unit_), factors};
  }

 private:
  double unit_, max_growth_;
  std::optional<Expansion> expansion_;
};

}  // namespace sombrero
