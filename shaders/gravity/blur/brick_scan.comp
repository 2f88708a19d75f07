// variants: DIM=2,3
// Turns a later round's counts into start indices, with one group per brick, by an exclusive prefix sum:
//   start_k = the brick's start + sum_(j<k) count_j.
#include "compute/group_scan.glsl"
#include "gravity/blur/bricks.glsl"

uniform uint block_size;  // a brick's counters, at most 4 * GROUP_SIZE

void main() {
  uint tid = gl_LocalInvocationIndex;
  uint b = levels[level].begin + group_index();
  if (b >= levels[level].end) return;
  uint first = bricks[b].first_counter;
  uvec4 sizes;
  for (uint k = 0u; k < 4u; ++k) sizes[k] = 4u * tid + k < block_size ? counters[first + 4u * tid + k] : 0u;
  uint next = bricks[b].bounds[0] + sum_before(sizes.x + sizes.y + sizes.z + sizes.w);
  for (uint k = 0u; k < 4u && 4u * tid + k < block_size; ++k) {
    counters[first + 4u * tid + k] = next;
    uint per_octant = block_size >> DIM;
    if (tid + k > 0u && (4u * tid + k) % per_octant == 0u) bricks[b].bounds[(4u * tid + k) / per_octant] = next;
    next += sizes[k];
  }
}
