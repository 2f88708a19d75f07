#pragma once

// Starting a run, in the same way for every front end.

#include "engine/recorded_run.h"
#include "sombrero/engine/loading.h"

namespace sombrero {

/// Takes "note" or "warning", and the message.
using Say = std::function<void(std::string_view kind, std::string_view message)>;

/// As start_of(), and says what was assumed.
Snapshot start_and_say(Source& source, const Say& say, Progress& progress);

struct StartOptions {
  /// Without it, notes and warnings are left in the source.
  Say say;
  /// Is shown the starting state, under the source's fitted scene, before the simulation takes it.
  std::function<void(const Snapshot&)> inspect;
  /// Whether a fitted dt is checked against all the forces. That is wasted on a run that takes no step.
  bool will_step = true;
};

struct StartedRun {
  Simulation simulation;
  RunHistory history = {};
};

/// Fills in the source's scene, and takes its particles, as start_of() does.
StartedRun start_run(Source& source, const StartOptions& options, Progress& progress);

}  // namespace sombrero
