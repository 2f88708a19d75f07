#pragma once

// The GPU's data layout for the pyramid of bricks.

#include <array>
#include <cstdint>
#include <glm/vec4.hpp>

#include "compute/gl/array_layout.glsl.h"
#include "gravity/blur/pyramid_rules.glsl.h"

namespace sombrero::gpu {

enum BrickBuffer {
  kCountersBuffer,
  kWeightsBuffer,
  kBricksBuffer,
  kPyramidBuffer,
  kJobsBuffer,
  kMassesBuffer,
  kFarKernelBuffer
};
enum BrickImage {
  kSortedImage = kFirstOwnImage,
  kOrderImage,
  kSortedSoftnessImage,
  kTicketsImage,
  kFieldsImage
};
/// The sorted arrays are read through the samplers that have their images' numbers.
enum BrickSampler { kLastOrderSampler, kSoftnessSampler };

// The maximum particles in one group's job. The limits keep a thread's loops short (16 and 32 particles), and
// spread a dense brick over several groups. `sombrero-benchmarks gpu` times them.
inline constexpr std::uint32_t kDepositJob = 4096U;
inline constexpr std::uint32_t kReadJob = 8192U;
inline constexpr int kPairsJob = 64;  // also the size of its work group

/// Sized for 3D; a 2D brick uses the first 4 octants and 9 neighbours.
struct Brick {
  std::array<std::uint32_t, 9> bounds;  // octant o holds sorted particles bounds[o] to bounds[o + 1]
  std::array<std::uint32_t, 8> nearby;  // the number of particles in an octant and those that touch it
  std::array<float, 8> lone_mass;
  std::array<int, 8> child;
  std::array<int, 27> neighbour;
  int parent;
  int octant;
  int level;
  std::uint32_t first_counter;  // of the counters for its particles, in Morton order
  std::uint32_t tile;  // its mass tiles, one for each of the level's images, and then those of further jobs
  std::uint32_t parts;
  std::uint32_t field;  // where its field is kept for refined children, plus the number of the image
  /// The range of its particles' softness, as the bits of floats. Only on a level with several images.
  std::uint32_t least_softness;
  std::uint32_t most_softness;
  std::uint32_t refined;  // whether it is a candidate for refinement
  std::uint32_t reached;  // whether the descent has chosen it
  // The masks below have one bit per octant.
  std::uint32_t populated_octants;  // with more than one particle nearby
  std::uint32_t costly_octants;     // whose pairs cost more than a brick
  std::uint32_t kept_octants;       // with a child
  /// Octant masks indexed by pyramid::Pairs. The last has the octants whose particles coincide, with no
  /// others nearby.
  std::array<std::uint32_t, 4> readers;
};

/// A list of jobs, one per work group. `groups` is the argument of an indirect dispatch.
struct Queue {
  std::array<std::uint32_t, 3> groups;
  std::uint32_t size;
};

/// A level's bricks, and the work on them.
struct LevelWork {
  glm::uvec4 per_octant;  // group counts for indirect dispatches, all zero past the deepest level
  glm::uvec4 per_particle;
  glm::uvec4 group_per_brick;
  Queue deposits;
  Queue gathers;
  Queue fields;
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t candidates;
  std::uint32_t children;
  std::uint32_t active_bricks;  // bricks that have mass tiles
  std::uint32_t first_counter;
  std::uint32_t above_base;
  std::uint32_t padding;  // to the alignment of a uvec4
};

/// The status that the host reads back after each evaluation.
struct PyramidStatus {
  std::uint32_t serial;
  std::uint32_t max_coordinate_bits;  // the largest coordinate, as the bits of a float
  int level_count;
  std::uint32_t bricks_wanted;
  std::uint32_t counters_wanted;
  std::uint32_t tiles_wanted;
  std::uint32_t fields_wanted;
  std::uint32_t tiles_used;
  std::array<std::uint32_t, 2> unresolved_levels;  // one bit per level
  std::uint32_t deposited;                         // particles, for the profile
  std::uint32_t paired;
};

struct PyramidWork {
  PyramidStatus status;
  Queue pairs;
  std::array<LevelWork, pyramid::kMaxLevels + 1> levels;
};

}  // namespace sombrero::gpu
