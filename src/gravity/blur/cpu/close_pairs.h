#pragma once

#include "gravity/blur/pyramid.h"
#include "spatial/sorted_bodies.h"

namespace sombrero::cpu {

/// One octant whose close pairs are to be summed.
struct PairedOctant {
  const ForceSetup& setup;
  const pyramid::Remainder& remainder;
  float inverse_cell;
  const SortedBodies& bodies;
  std::array<IndexRange, 27> around;        // by slot; its own particles are in the middle one
  std::span<const std::uint8_t> is_active;  // by body; empty if all are active. Others may be skipped
};

/// Storage for a thread's interaction lists, reused between octants.
using SourceColumns = BigVector<float>;

/// Adds the short-range force to the octant's particles: the force law minus the blurs of this and coarser
/// levels.
void add_close_pairs(const PairedOctant& octant, SourceColumns& scratch, Record* forces);

}  // namespace sombrero::cpu
