#pragma once

#include <set>

#include "analysis/throttle.h"
#include "studio/galaxy_sample.h"
#include "studio/history.h"
#include "studio/measurement_chart.h"

namespace sombrero::studio {

/// Measures a running scene for the live plots: energy, divergence, the time a step takes, and the
/// table of measurements. When `throttled`, each takes only a share of the time. `second` is a split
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
  /// Makes every measurement of one galaxy, since they share most of their work.
  void update_galaxy(Simulation& simulation, std::size_t galaxy, bool throttled);
  /// Makes these other measurements, by name. A second run is measured too if it is another universe.
  void update_measurements(const std::set<std::string>& names, Simulation& main, Simulation* second,
                           bool throttled, Progress& progress);

  void notice_step();
  /// The particles or the physics have changed.
  void notice_new_state();
  /// The energy is about to change for another reason than the method's errors.
  void mark_discontinuity() { history_.mark_discontinuity(); }
  void forget_after(const Simulation& now);
  void clear_history();
  /// Drops any transfer from a GPU that is under way.
  void abandon_transfers() { galaxy_sample_.reset(); }

  /// A copy for other threads, made only when the history has changed.
  const std::shared_ptr<const History>& history();
  [[nodiscard]] const Readings& readings() const { return readings_; }
  [[nodiscard]] double force_seconds() const { return force_seconds_; }

 private:
  void measure_galaxy(analysis::Observation& now, std::size_t galaxy);
  /// Adds the next run's reading to `runs`. It continues the history of that run's last reading.
  void record(const analysis::Measurement& measurement, analysis::Observation& now,
              const analysis::Arguments& arguments, std::vector<Reading>& runs) const;

  History history_;
  std::shared_ptr<const History> history_copy_;  // null when it is out of date
  double force_seconds_ = 0, measuring_seconds_ = 0;
  Stopwatch since_timing_;
  bool step_is_timed_ = false;
  Readings readings_;
  std::set<std::string> last_measured_;  // by update_measurements()
  std::optional<std::size_t> galaxy_;
  analysis::Arguments galaxy_arguments_;  // fixed for each galaxy, so that the plots' radii do not move
  std::optional<GalaxySample> galaxy_sample_;
  Throttle history_throttle_{0.02, 0.1}, galaxy_throttle_{0.08, 0.3}, measurement_throttle_{0.15, 0.3};
};

}  // namespace sombrero::studio
