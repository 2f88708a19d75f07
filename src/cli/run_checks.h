#pragma once

#include "analysis/run_watch.h"
#include "cli/messages.h"
#include "cli/progress_line.h"
#include "cli/schedule.h"

namespace sombrero::cli {

/// A RunWatch that talks on standard error.
class RunChecks : public RunWatch {
 public:
  explicit RunChecks(const Source& input) : RunWatch(input, say) {}

  void settle_step(Simulation& simulation) const {
    RunWatch::settle_step(simulation, ProgressLine("finding forces").progress());
  }
  void check_start(Simulation& simulation) {
    RunWatch::check_start(simulation, ProgressLine("finding forces").progress());
  }

  /// Follows the schedule with every check.
  void run(Simulation& simulation, const Schedule& schedule, const Schedule::AfterStep& on_step = {}) {
    check_start(simulation);
    follow_energy(simulation);
    schedule.follow(simulation, [&](const Schedule::Step& step) {
      if (on_step) on_step(step);
      if (!step.is_last) after_step(simulation);
    });
    check_end(simulation);
  }
};

}  // namespace sombrero::cli
