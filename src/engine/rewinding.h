#pragma once

// Starting from today: finding the earlier state from which a scene's parts arrive at their stated places.

#include "sombrero/engine/loading.h"

namespace sombrero {

/// Whether the scene has an age that no saved run has used already. It warns of an age that comes too late.
bool needs_rewinding(Source& source, const Snapshot& snapshot);

/// Takes today's snapshot back by the scene's age. The scene must be fitted to it, so that a restart with the
/// fitted scene finds the same start. Notes and warnings are added to the source's.
void rewind_by_age(Source& source, Snapshot& snapshot, bool is_generated, Progress& progress);

}  // namespace sombrero
