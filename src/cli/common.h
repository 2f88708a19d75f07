#pragma once

// What the commands share: opening the scene, talking on standard error, and stepping.

#include "sombrero/cli/options.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/simulation.h"

namespace sombrero::cli {

void say(std::string_view kind, std::string_view message);

/// The scene with the command line's settings on top.
Source open_scene(const Options& options);

/// As start_of(), and says what was assumed.
Snapshot start_and_tell(Source& source);

/// Fails early if `path` cannot be written, or is the scene itself. Does nothing if it is empty.
void require_writable(const Options& options, const std::string& path, std::string_view option);

/// Fails if `path` is one of a source's files.
void require_not_input(const std::vector<io::Path>& inputs, const io::Path& path, std::string_view option);

/// Says each of the simulation's warnings.
void warn_about(Simulation& simulation);

class Interrupted : public Failure {
 public:
  using Failure::Failure;
};

/// From now on Ctrl-C, SIGTERM and a hang-up ask a Schedule to stop. Ctrl-C again, a second later, ends the
/// program at once.
void catch_signals();

/// The steps that --steps or --until asks for.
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
