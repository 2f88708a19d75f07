#pragma once

#include <span>

#include "numerics/force_setup.h"
#include "sombrero/core/field_sample.h"
#include "sombrero/core/progress.h"

namespace sombrero::cpu {

/// Builds blur's pyramid for `bodies`, and samples it at `points`, which are massless and cause no
/// refinement. In a periodic box the points must lie inside the box. All have the force law's softening.
std::vector<FieldSample> probe_pyramid(const ForceSetup& setup, std::span<const Record> bodies,
                                       std::span<const Record> points, int level, Progress& progress);

}  // namespace sombrero::cpu
