#pragma once

// A brick's images. Node i of a tile is the centre of the brick's cell i - 1; x varies fastest.

#include "sombrero/core/pyramid.h"
#include "sombrero/cpu/radix_sort.h"

namespace sombrero::cpu {

template <int kDimensions>
struct TileShape {
  static constexpr int kCells = pyramid::brick_cells(kDimensions);
  static constexpr int kSide = kCells + 2;
  static constexpr int kDepth = kDimensions == 3 ? kSide : 1;
  static constexpr int kNodes = kSide * kSide * kDepth;

  /// A mass tile has zeros before and after it, so that whole vectors may be read across its ends.
  static constexpr int kMassMargin = 16;
  static constexpr int kMassFloats = divide_up(kNodes, 16) * 16 + 2 * kMassMargin;

  /// A field tile holds a Record at each node, in rows padded to whole vectors.
  static constexpr int kFieldRow = 4 * divide_up(kSide, 4) * 4;
  static constexpr int kFieldFloats = kFieldRow * kSide * kDepth;
};

inline int mass_tile_floats(int dimensions) {
  return dimensions == 2 ? TileShape<2>::kMassFloats : TileShape<3>::kMassFloats;
}
inline int field_tile_floats(int dimensions) {
  return dimensions == 2 ? TileShape<2>::kFieldFloats : TileShape<3>::kFieldFloats;
}

/// Some particles of one brick.
struct BrickParticles {
  const Record* bodies;
  std::span<const KeyedIndex> items;
  const KeyedIndex* order_end;  // items up to here may be looked at, to fetch ahead
  float inverse_root_side;
  int level;
};

/// Adds the particles' triangular clouds to a mass tile.
void deposit_particles(int dimensions, const BrickParticles& particles, float* mass);

/// Reads a field tile through the same clouds. Adds `offset` less mass times `self` to each potential.
void read_field(int dimensions, const BrickParticles& particles, const float* field, float self, float offset,
                Record* forces);

/// Adds a child's mass to its parent's tile. The result equals depositing the same particles on the parent.
void restrict_mass(int dimensions, const float* child, int octant, float* parent);

/// The same function as one octant of the parent's field, on the child's nodes.
void prolong_field(int dimensions, const float* parent, int octant, float* child);

/// A field to compute: `inherited` plus the level's two blurs, with this weight on the narrow one.
struct FieldRequest {
  float narrow_weight;
  float* field;
};

/// Blurs the mass tiles of a brick's neighbourhood (null where empty), and fills each request.
void blur_brick(int dimensions, const std::array<const float*, 27>& masses, const pyramid::Level& level,
                const float* inherited, std::span<const FieldRequest> requests);

/// The root's field from the blurs wider than its own.
void far_field(int dimensions, const float* mass, const Record* kernel, float* field);

}  // namespace sombrero::cpu
