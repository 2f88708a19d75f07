#pragma once

// Morton keys interleave the bits of a cell's coordinates (Morton 1966). In key order, the bodies of every
// cell at every level are consecutive.

#include "compute/cpu/radix_sort.h"
#include "sombrero/core/vectors.h"

namespace sombrero::cpu {

/// A range of consecutive levels in the subdivision of a cube centred on the origin. Each level halves the
/// cells along every axis.
struct MortonWindow {
  static constexpr int kKeyBits = 30;

  int dimensions;
  float inverse_parent_side;  // a power of two; keys distinguish the descendants of one cell of this size
  bool is_centred;            // true for the root; all other cells have the origin at a corner of their grid
  int levels;                 // levels in a key: at most kKeyBits / dimensions

  bool operator==(const MortonWindow&) const = default;
};

/// Sets each item's key from the position of the body it indexes. The coarsest level takes the highest bits,
/// and x the lowest bit of each level.
void assign_morton_keys(const MortonWindow& window, std::span<const Record> bodies,
                        std::span<KeyedIndex> items);

/// A cube at any position, halved `levels` times along every axis.
struct MortonCube {
  int dimensions;
  glm::vec3 low;
  float side;
  int levels;
};

/// Fills the items with the keys and indices of the bodies from `first` on, which must lie in the cube.
/// Single-threaded.
void assign_morton_keys(const MortonCube& cube, std::span<const Record> bodies, std::size_t first,
                        std::span<KeyedIndex> items);

}  // namespace sombrero::cpu
