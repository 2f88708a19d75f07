#pragma once

#include "analysis/throttle.h"
#include "studio/cosmic_charts.h"
#include "studio/history.h"
#include "studio/rotation_curves.h"

namespace sombrero::studio {

/// Measures a running scene for the live plots: energy, divergence, the time a step takes, rotation
/// curves and a box's structure. When `throttled`, each takes only a share of the time. `second` is a split
/// view's other run, or null.
class Monitor {
 public:
  /// These two go on either side of a step, and now and then time it.
  void start_step(Simulation& simulation);
  void end_step(const Simulation& simulation, double drawing_seconds);
  /// Counts towards the next step that is timed.
  void add_measuring_time(double seconds) { measuring_seconds_ += seconds; }

  void sample_history(Simulation& main, Simulation* second, Progress& progress);
  /// The same if a step has been taken since. It gets more of the time while it is `on_show`.
  void update_history(Simulation& main, Simulation* second, bool on_show, bool throttled, Progress& progress);
  void update_rotation_curves(Simulation& simulation, std::size_t galaxy, bool throttled);
  /// Of a periodic box in 3D. A second run is measured too if it is another universe.
  void update_surveys(Simulation& main, Simulation* second, bool throttled);

  void notice_step();
  /// The particles or the physics have changed.
  void notice_new_state();
  /// The energy is about to change for another reason than the method's errors.
  void mark_discontinuity() { history_.mark_discontinuity(); }
  void forget_after(const Simulation& now);
  void clear_history();
  /// Lets go of all that is on its way from a GPU.
  void abandon_transfers() { rotation_survey_.reset(); }

  /// A copy for other threads, made only when the history has changed.
  const std::shared_ptr<const History>& history();
  [[nodiscard]] const std::shared_ptr<const RotationCurves>& rotation() const { return rotation_; }
  [[nodiscard]] const std::shared_ptr<const std::vector<BoxSurvey>>& surveys() const { return surveys_; }
  [[nodiscard]] double force_seconds() const { return force_seconds_; }

 private:
  History history_;
  std::shared_ptr<const History> history_copy_;  // null when it is out of date
  double force_seconds_ = 0, measuring_seconds_ = 0;
  Stopwatch since_timing_;
  bool step_is_timed_ = false;
  std::shared_ptr<const RotationCurves> rotation_;
  std::optional<RotationSurvey> rotation_survey_;
  std::shared_ptr<const std::vector<BoxSurvey>> surveys_;
  Throttle history_throttle_{0.02, 0.1}, rotation_throttle_{0.08, 0.3}, survey_throttle_{0.15, 0.3};
};

}  // namespace sombrero::studio
