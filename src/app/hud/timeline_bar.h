#pragma once

#include "app/fast_forward.h"

namespace sombrero::app {

/// The timeline under the picture, with a knob that rewinds the run or picks a file of a series.
class TimelineBar : private Workspace {
 public:
  TimelineBar(const Workspace& workspace, FastForward& fast_forward)
      : Workspace(workspace), fast_forward_(fast_forward) {}

  /// Returns how much of the picture's height it takes.
  float show(const render::Rect& picture, bool recording);

 private:
  /// Values are times of the scene, or file numbers of a series. The knob can go from `first` to `last`.
  struct Scale {
    double first = 0, present = 0, last = 0;
    double start = 0, end = 1;  // the ends of the ruler
  };

  [[nodiscard]] Scale scale() const;
  void show_buttons(bool recording);
  void draw_ruler(const render::Rect& track, const Scale& scale, bool is_hot) const;
  /// The step or file nearest to this value of the scale.
  [[nodiscard]] std::int64_t step_near(double value) const;

  FastForward& fast_forward_;

  std::optional<double> held_at_;            // where the knob is being dragged
  std::optional<std::int64_t> wanted_step_;  // not yet sent, as the runner is busy
};

}  // namespace sombrero::app
