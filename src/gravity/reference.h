#pragma once

#include <span>

#include "numerics/force_setup.h"
#include "sombrero/core/progress.h"

namespace sombrero {

/// The accelerations of some bodies, by direct summation in float64 and in the frame's units. Every method's
/// error is measured against them.
std::vector<Vec3> reference_accelerations(const ForceSetup& setup, std::span<const Record> bodies,
                                          std::span<const std::size_t> targets, Progress& progress);

}  // namespace sombrero
