// The blur pyramid's bricks, and the queues of work on them. gravity/blur/pyramid.h describes the pyramid.
#include "compute/threads.glsl"
#include "gravity/blur/gpu/brick_layout.glsl.h"

const int CELLS = DIM == 2 ? kBrickCells2d : kBrickCells;
const int OCTANTS = 1 << DIM;
const int SLOTS = DIM == 2 ? 9 : 27;
const int NO_BRICK = -1;
const uint ALL_OCTANTS = 0xFFu;

// Node i of a tile is the low corner of the brick's cell i - 1; x varies fastest.
const int SIDE = CELLS + 3;
const int NODES = SIDE * SIDE * (DIM == 3 ? SIDE : 1);

layout(std430, binding = kCountersBuffer) restrict buffer Counters { uint counters[]; };
layout(std430, binding = kBricksBuffer) restrict buffer Bricks { Brick bricks[]; };
layout(std430, binding = kPyramidBuffer) restrict buffer Pyramid {  // the same layout as PyramidWork
  PyramidStatus status;
  Queue pairs;
  LevelWork levels[kMaxLevels + 1];
};
#ifndef ONLY_SORTS  // a driver may count a block that is declared and never used
layout(std430, binding = kWeightsBuffer) restrict readonly buffer Weights { Level weights[]; };
layout(std430, binding = kJobsBuffer) restrict buffer Jobs { uvec2 jobs[]; };  // a brick, and which part of its work
layout(std430, binding = kMassesBuffer) restrict buffer Masses { float masses[]; };
#endif

// OpenGL guarantees only 8 storage blocks and images in a program, so these are read through samplers.
layout(binding = kSortedImage) uniform samplerBuffer sorted_bodies;
layout(binding = kOrderImage) uniform usamplerBuffer order;  // each sorted body's original index
layout(binding = kFieldsImage, rgba32f) uniform restrict imageBuffer fields;  // the first is the root's far field

uniform int level;
uniform int eager_levels;
uniform int plan_levels;
uniform uint brick_capacity;
uniform uint tile_capacity;
uniform float brick_cost;

// Where each queue's jobs lie in `jobs`. A level's gathers start at its first brick's index.
uniform uint first_deposit_job;
uniform uint first_field_job;
uniform uint field_jobs_per_level;  // two levels' queues are in use at once
uniform uint first_pairs_job;

uint field_jobs_of(int of_level) { return first_field_job + uint(of_level & 1) * field_jobs_per_level; }

// Using this as a loop's bound prevents unrolling and interleaving, where those would take too many registers.
uniform int always_zero;
#define ROLLED(bound) ((bound) + always_zero)

const uint GROUPS_PER_ROW = uint(kGroupsPerRow);

// A queue's jobs are run by `slices` dispatches, so that none is long enough for a driver's watchdog.
uniform uint slices;
uniform uint slice;

// Adds `amount` jobs to a queue, and sets `first` to the index of the first.
#define ENQUEUE(queue, amount, first) { \
  first = atomicAdd(queue.size, amount); \
  uint groups_in_slice = divide_up(first + (amount), slices); \
  atomicMax(queue.groups[0], min(groups_in_slice, GROUPS_PER_ROW)); \
  atomicMax(queue.groups[1], divide_up(groups_in_slice, GROUPS_PER_ROW)); \
  queue.groups[2] = 1u; \
}

// This group's job, which may lie past the end of the queue.
uint job_index() { return group_index() * slices + slice; }

uint divide_up(uint total, uint size) { return (total + size - 1u) / size; }
bool has(uint octants, int octant) { return ((octants >> octant) & 1u) != 0u; }
ivec3 octant_bits(int octant) { return ivec3(octant, octant >> 1, octant >> 2) & 1; }
ivec3 node_at(int index, int side) { return ivec3(index % side, index / side % side, index / side / side); }
int index_of(ivec3 node, int side) { return (node.z * side + node.y) * side + node.x; }
uint count_in(uint b, int octant) { return bricks[b].bounds[octant + 1] - bricks[b].bounds[octant]; }

// Locates an octant's neighbour in `slot`: returns a neighbour slot of the parent brick, and an octant of that brick.
ivec2 locate_neighbour(int octant, int slot) {
  ivec3 coordinate = octant_bits(octant) + node_at(slot, 3) + 1;
  if (DIM == 2) coordinate.z = 0;
  return ivec2(index_of(coordinate >> 1, 3), index_of(coordinate & 1, 2));
}

// The octants whose particles are deposited directly on the brick's own tile.
uint deposited_octants(uint b) {
  return bricks[b].level + 1 < min(eager_levels, status.level_count) ? ~bricks[b].kept_octants & ALL_OCTANTS : ALL_OCTANTS;
}

uint refinable_octants(uint b) {
  return levels[bricks[b].level].above_base != 0u ? bricks[b].populated_octants : bricks[b].costly_octants;
}

uint count_in_octants(uint b, uint octants) {
  uint total = 0u;
  for (int o = 0; o < OCTANTS; ++o) total += ((octants >> o) & 1u) * count_in(b, o);
  return total;
}
