#pragma once

#include "gravity/solver.h"
#include "platform/big_vector.h"

namespace sombrero::cpu {

/// Direct summation at massless targets, at a cost proportional to their number.
BigVector<Record> direct_at_targets(const ForceSetup& setup, std::span<const Record> sources,
                                    std::span<const Record> targets, Progress& progress);
/// Direct summation at the listed bodies, with their softenings. Each potential includes the body's
/// self-potential.
BigVector<Record> direct_at_bodies(const ForceSetup& setup, std::span<const Record> bodies,
                                   std::span<const std::size_t> rows, Progress& progress);

}  // namespace sombrero::cpu
