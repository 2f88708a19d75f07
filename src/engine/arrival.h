#pragma once

// Live satellites lose mass and raise tides, so they miss the orbits of rigid spheres. Trial runs correct
// that.

#include "engine/rigid_model.h"
#include "sombrero/engine/loading.h"

namespace sombrero {

/// The start from which the scene's live satellites come nearest to today's places. `start` is that of the
/// rigid model, at the time `from`. It adds a note or a warning on the result to the source.
RigidModel::State corrected_start(Source& source, const RigidModel& model, const Snapshot& today,
                                  RigidModel::State start, double from, Progress& progress);

}  // namespace sombrero
