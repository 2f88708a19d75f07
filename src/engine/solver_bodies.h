#pragma once

#include <span>

#include "numerics/force_setup.h"
#include "platform/big_vector.h"

namespace sombrero {

/// Position records, with the setup that a solver needs for exactly those.
struct SolverBodies {
  ForceSetup setup;
  BigVector<Record> bodies;
};

/// At most `count` of the bodies, evenly spread, for timing a solver. It includes the heaviest, since a
/// solver does no work for bodies that have no mass.
SolverBodies sample_for_timing(const ForceSetup& setup, std::span<const Record> bodies, std::size_t count);

}  // namespace sombrero
