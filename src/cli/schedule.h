#pragma once

// Stepping for as long as the options ask, or until a signal comes.

#include "cli/options.h"
#include "engine/step_plan.h"

namespace sombrero::cli {

class Interrupted : public Failure {
 public:
  using Failure::Failure;
};

/// From now on Ctrl-C, SIGTERM and a hang-up ask a Schedule to stop. Ctrl-C again, a second later, ends the
/// program at once.
void catch_signals();

/// Throws Interrupted if one of those has come. `where` ends the sentence "interrupted ...".
void stop_if_interrupted(const std::function<std::string()>& where);

/// The steps that --steps, --until or --until-redshift asks for. They land on each --snapshot-interval.
class Schedule {
 public:
  struct Step {
    std::int64_t number = 0;  // from 1
    bool is_last = false;
    bool ends_interval = false;
  };
  using AfterStep = std::function<void(const Step&)>;

  Schedule(const Options& options, const Simulation& simulation);

  [[nodiscard]] std::int64_t steps() const { return steps_; }

  /// Shows progress. Ctrl-C or SIGTERM ends it after the present step, with Interrupted.
  void follow(Simulation& simulation, const AfterStep& after_step = {}) const;

 private:
  std::int64_t steps_ = 0;
  StepPlan plan_;
};

}  // namespace sombrero::cli
