#pragma once

#include "scene/multipole.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// The expansion of the particles and rigid halos about their densest point, up to the degree `order`. Only
/// the terms that stand out from the particles' shot noise are kept. The result does not depend on the number
/// of threads. Throws InputError if there is too little to fit.
Multipole fit_multipole(const Snapshot& snapshot, double gravity, int order);

}  // namespace sombrero
