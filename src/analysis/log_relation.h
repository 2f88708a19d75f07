#pragma once

// Telling the log of the run that is being resumed from those of other runs.

#include "scene/run_record.h"
#include "sombrero/engine/simulation.h"
#include "sombrero/io/files.h"

namespace sombrero {

/// How a log relates to a run at its present step.
enum class LogRelation {
  unrelated,
  ends_here,
  continues_past,  // it also has rows from after that step
};

/// Without `marks`, the log is the run's own if its last time and energy are consistent with the present
/// ones.
LogRelation relation_of_log(const io::Path& log, Simulation& simulation,
                            const std::optional<OutputMarks>& marks);

}  // namespace sombrero
