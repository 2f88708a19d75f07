#pragma once

// The layout of a brick's grids, called tiles. Node i of a tile is the low corner of the brick's cell i - 1;
// x varies fastest.

#include <span>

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
  const pyramid::Image* image = nullptr;  // each counts by its share of this image; null if all shares are 1
};

/// A bit for each of a level's images that has a share of any of these particles.
std::uint64_t images_among(const SortedBodies& bodies, IndexRange particle_range,
                           const pyramid::Level& level);

/// Adds the particles' clouds to a mass tile.
void deposit_particles(int dimensions, const BrickParticles& particles, float* mass);

/// Interpolates a field tile with the same clouds. Adds `offset` - mass * `self` to each potential. Of a
/// particle's two images, the first sets its force and the second adds to it.
void read_field(int dimensions, const BrickParticles& particles, const float* field, float self, float offset,
                Record* forces);

/// Adds a share of a child's mass to its parent's tile. The result equals depositing the same particles on
/// the parent.
void restrict_mass(int dimensions, const float* child, int octant, float share, float* parent);

/// Prolongs one octant of the parent's field to the child's nodes. The interpolated function is unchanged.
/// A fraction `next_share` comes from the tile that follows the parent's in memory.
void prolong_field(int dimensions, const float* parent, float next_share, int octant, float* child);

/// The weights of the three blurs, or factors on them.
struct BlurWeights {
  float narrow;
  float wide;
  float sharp;
};

/// In 3D, siblings with the same x are blurred as one block, since most of the mass around them is shared.
/// A member's number is y + 2 z, in bricks from the block's corner. In 2D a block is one brick.
struct BlockShape {
  int along_y = 1;  // 1 or 2
  int along_z = 1;
};

/// One image of the mass in and around a block.
struct BlurSource {
  std::array<const float*, 48> tiles;  // by x + 3 y + 12 z, in bricks from before the block; null if empty
  BlurWeights factors;
};

/// A level's blurs of the mass, on a block's tiles and two nodes around them. The sizes are for 3D, with
/// padded rows; 2D needs less.
struct BlurredBlock {
  static constexpr int kPlane = 23 * 16;

  // These two are blurred along z in place, so they have room for the planes on either side.
  alignas(64) std::array<float, std::size_t{23 + 2 * pyramid::kWideRadius} * kPlane> narrow;
  alignas(64) std::array<float, std::size_t{23 + 2 * pyramid::kWideRadius} * kPlane> wide;
  alignas(64) std::array<float, std::size_t{23 + 2} * kPlane> sharp;
  /// The largest excess of a node's sharp mass over its neighbours' mean, by zone along z and y, and by x.
  alignas(64) std::array<float, std::size_t{9} * 9 * 16> excess;
};

/// Blurs the sum of the sources.
void blur_block(int dimensions, BlockShape shape, std::span<const BlurSource> sources, BlurredBlock& blurred);

/// One brick's part of a block.
struct BlurredBrick {
  const BlurredBlock& block;
  int member;
  float inverse_cell;
};

/// The largest mass excess on an octant's own nodes, and on those nodes together with the surrounding ones.
struct Excess {
  float inside;
  float around;
};
std::array<Excess, 8> excess_by_octant(int dimensions, const BlurredBrick& blurred);

inline constexpr int kAllOctants = 0xFF;

/// Sets `field` to `inherited`, which may be the same tile, plus the acceleration and potential of the
/// weighted blurs. It may leave out the nodes that particles in `octants` do not read.
void add_blurs(int dimensions, const BlurredBrick& blurred, const BlurWeights& weights, int octants,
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
/// nodes. It may overwrite `mass`.
void far_field(int dimensions, bool periodic, float* mass, const Record* kernel, float* field);

}  // namespace sombrero::cpu
