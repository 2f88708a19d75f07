#pragma once

#include "sombrero/core/pyramid.h"
#include "sombrero/cpu/sorted_bodies.h"

namespace sombrero::cpu {

/// One octant whose close pairs are to be summed.
struct PairedOctant {
  const ForceSetup& setup;
  const pyramid::Level& level;
  const SortedBodies& bodies;
  std::array<IndexRange, 27> around;  // by slot; its own particles are in the middle one
};

/// A thread's list of sources, kept from one octant to the next: x, y, z and mass.
using SourceColumns = std::array<BigVector<float>, 4>;

/// Adds to the forces on the octant's particles what its level and those above leave of the law.
void add_close_pairs(const PairedOctant& octant, SourceColumns& scratch, Record* forces);

}  // namespace sombrero::cpu
