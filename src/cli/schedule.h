#pragma once

// Stepping for as long as the options ask, or until a signal comes.

#include "cli/options.h"
#include "cli/progress_line.h"
#include "engine/run_loop.h"

namespace sombrero::cli {

/// From now on Ctrl-C, SIGTERM and a hang-up ask the work to stop. Ctrl-C again, a second later, ends the
/// program at once.
void catch_signals();

/// Throws Failure if one of those has come. `where` ends the sentence "interrupted ...".
void stop_if_interrupted(std::string_view where);

/// The steps that --steps, --until or --until-redshift asks for. They land on each --snapshot-interval.
StepPlan plan_steps(const Options& options, const Simulation& simulation);

/// Shows the progress of a plan's steps, and cancels them when a signal comes.
class StepDisplay : public StepObserver {
 public:
  StepDisplay(const StepPlan& plan, const Simulation& simulation);

  /// For the loop to report to.
  Progress& progress() { return line_.progress(); }

  [[nodiscard]] std::int64_t steps_until_due(const Simulation& /*simulation*/) const override {
    return INT64_MAX;
  }
  void before_step(Simulation& simulation, const PlannedStep& step, Progress& progress) override;
  void after_step(Simulation& simulation, PlannedStep& step, Progress& progress) override;

 private:
  std::int64_t steps_;
  ProgressLine line_;
};

}  // namespace sombrero::cli
