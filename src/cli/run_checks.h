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

  /// Follows the schedule with every check, and calls `on_step` with the number of steps done.
  void run(Simulation& simulation, const Schedule& schedule,
           const std::function<void(std::int64_t)>& on_step = {}) {
    check_start(simulation);
    follow_energy(simulation);
    schedule.follow(simulation, [&](std::int64_t done) {
      if (on_step) on_step(done);
      if (done < schedule.steps()) after_step(simulation);
    });
    check_end(simulation);
  }
};

}  // namespace sombrero::cli
