#pragma once

// The layout of a brick's grids, called tiles. Node i of a tile is the low corner of the brick's cell i - 1;
// x varies fastest.

#include "gravity/blur/pyramid.h"
#include "spatial/sorted_bodies.h"

namespace sombrero::cpu {

template <int kDimensions>
struct TileShape {
  static constexpr int kCells = pyramid::brick_cells(kDimensions);
  static constexpr int kSide = pyramid::tile_side(kDimensions);
  static constexpr int kDepth = kDimensions == 3 ? kSide : 1;
  static constexpr int kNodes = kSide * kSide * kDepth;

  /// A mass tile has zeros before and after it, so that whole vectors may be read across its ends.
  static constexpr int kMassMargin = 16;
  static constexpr int kMassFloats = divide_up(kNodes, 16) * 16 + 2 * kMassMargin;

  /// A field tile holds a Record at each node, in rows padded to whole vectors.
  static constexpr int kFieldRow = 4 * divide_up(kSide, 4) * 4;
  static constexpr int kFieldFloats = kFieldRow * kSide * kDepth;

  /// Rows of the root's far field that are summed together in registers. It divides kSide.
  static constexpr int kFarBlock = kDimensions == 3 ? 11 : 7;
};

inline int mass_tile_floats(int dimensions) {
  return dimensions == 2 ? TileShape<2>::kMassFloats : TileShape<3>::kMassFloats;
}
inline int field_tile_floats(int dimensions) {
  return dimensions == 2 ? TileShape<2>::kFieldFloats : TileShape<3>::kFieldFloats;
}

/// Some particles of one brick.
struct BrickParticles {
  const SortedBodies& bodies;
  IndexRange particle_range;
  float inverse_side;  // of the brick; a power of two
  bool in_root;
};

/// Adds the particles' clouds to a mass tile.
void deposit_particles(int dimensions, const BrickParticles& particles, float* mass);

/// Interpolates a field tile with the same clouds. Adds `offset` - mass * `self` to each potential.
void read_field(int dimensions, const BrickParticles& particles, const float* field, float self, float offset,
                Record* forces);

/// Adds a child's mass to its parent's tile. The result equals depositing the same particles on the parent.
void restrict_mass(int dimensions, const float* child, int octant, float* parent);

/// Prolongs one octant of the parent's field to the child's nodes. The interpolated function is unchanged.
void prolong_field(int dimensions, const float* parent, int octant, float* child);

/// A level's two blurs of the mass, on a brick's tile and two nodes around it.
struct BlurredBrick {
  static constexpr int kFloats = 15 * 15 * 16;  // in 3D, with padded rows; 2D needs fewer

  alignas(64) std::array<float, kFloats> narrow;
  alignas(64) std::array<float, kFloats> wide;
  /// The largest excess of a node's mass over its neighbours' mean, indexed by zone along z, y and x. The
  /// five zones are: before the brick, its first half, the plane between the halves, its second half, and
  /// after it. 2D uses only the first z.
  std::array<std::array<std::array<float, 5>, 5>, 5> excess;
};

/// Blurs the mass tiles of a brick and its neighbours. Empty neighbours are null.
void blur_brick(int dimensions, const std::array<const float*, 27>& masses, BlurredBrick& blurred);

struct BlurWeights {
  float narrow;
  float wide;
  float inverse_cell;
};

/// Sets `field` to `inherited`, which may be the same tile, plus the acceleration and potential of the
/// weighted blurs.
void add_blurs(int dimensions, const BlurredBrick& blurred, const BlurWeights& weights,
               const float* inherited, float* field);

/// The smallest acceleration in an octant, sampled at every second node.
inline float least_acceleration(int dimensions, const float* field, int octant) {
  const int cells = pyramid::brick_cells(dimensions);
  const int row = dimensions == 2 ? TileShape<2>::kFieldRow : TileShape<3>::kFieldRow;
  const glm::ivec3 first = glm::ivec3(octant & 1, (octant >> 1) & 1, octant >> 2) * (cells / 2) + 1;
  double least = HUGE_VAL;
  for (int z = 0; z <= (dimensions == 3 ? cells / 2 : 0); z += 2) {
    for (int y = 0; y <= cells / 2; y += 2) {
      const float* const nodes =
          field + ((dimensions == 3 ? first.z + z : 0) * pyramid::tile_side(dimensions) + first.y + y) * row;
      for (int x = 4 * first.x; x <= 4 * (first.x + cells / 2); x += 8) {
        const Vec3 acceleration(nodes[x], nodes[x + 1], nodes[x + 2]);
        least = std::min(least, glm::dot(acceleration, acceleration));
      }
    }
  }
  return static_cast<float>(std::sqrt(least));
}

/// The root's field from the blurs wider than its own: field_i = sum_j mass_j kernel_(i-j), over all its
/// nodes.
void far_field(int dimensions, const float* mass, const Record* kernel, float* field);

}  // namespace sombrero::cpu
