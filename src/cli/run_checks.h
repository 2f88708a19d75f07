#pragma once

#include "analysis/run_watch.h"
#include "cli/messages.h"
#include "cli/progress_line.h"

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
};

}  // namespace sombrero::cli
