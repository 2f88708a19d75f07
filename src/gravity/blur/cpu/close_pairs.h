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
  std::array<IndexRange, 27> around;  // by slot; its own particles are in the middle one
};

/// Storage for a thread's lists, reused between octants.
struct PairScratch {
  BigVector<float> sources;
  BigVector<std::uint32_t> chunks;
  BigVector<KeyedIndex> targets;
};

/// Adds the short-range force to the octant's active particles: the force law minus the blurs of this and
/// coarser levels.
void add_close_pairs(const PairedOctant& octant, PairScratch& scratch, Record* forces);

}  // namespace sombrero::cpu
