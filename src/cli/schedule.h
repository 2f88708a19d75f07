#pragma once

// Stepping for as long as the options ask, or until a signal comes.

#include "cli/options.h"
#include "sombrero/engine/simulation.h"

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

/// The steps that --steps, --until or --until-redshift asks for.
class Schedule {
 public:
  Schedule(const Options& options, const Simulation& simulation);

  [[nodiscard]] std::int64_t steps() const { return steps_; }

  /// Shows progress, and calls `after_step` with the number of steps done. Ctrl-C or SIGTERM ends it after
  /// the present step, with Interrupted.
  void follow(Simulation& simulation, const std::function<void(std::int64_t)>& after_step = {}) const;

 private:
  std::int64_t steps_ = 0;
  std::optional<double> until_;
};

}  // namespace sombrero::cli
