// variants: DIM=2,3 STAGE=SUM_BLOCKS,ADD_BLOCKS,SCAN_BLOCKS,SCAN_BRICKS
// Turns a round's counts into start indices, by an exclusive prefix sum: start_k = sum_(j<k) count_j. The root's grid
// is large, so SUM_BLOCKS sums each block of it, ADD_BLOCKS scans those sums in one group, and SCAN_BLOCKS finishes
// each block. SCAN_BRICKS scans a later round's counts, with one group per brick.
#include "compute/threads.glsl"
#include "gravity/blur/bricks.glsl"

layout(std430, binding = kBlocksBuffer) restrict buffer Blocks { uint block_starts[]; };
uniform uint block_size;  // at most 4 * GROUP_SIZE
uniform uint block_count;

shared uint running[2u * GROUP_SIZE];

// An exclusive prefix sum over the group's threads.
uint sum_before(uint term) {
  uint tid = gl_LocalInvocationIndex;
  uint sum = term;
  uint side = 0u;
  for (uint stride = 1u; stride < GROUP_SIZE; stride *= 2u, side = GROUP_SIZE - side) {
    running[side + tid] = sum;
    SYNC_GROUP;
    if (tid >= stride) sum += running[side + tid - stride];
  }
  return sum - term;
}

void main() {
  uint tid = gl_LocalInvocationIndex;
#if STAGE == ADD_BLOCKS
  uint each = divide_up(block_count, GROUP_SIZE);
  uint end = min((tid + 1u) * each, block_count);
  uint total = 0u;
  for (uint i = tid * each; i < end; ++i) total += block_starts[i];
  uint next = sum_before(total);
  for (uint i = tid * each; i < end; ++i) {
    uint size = block_starts[i];
    block_starts[i] = next;
    next += size;
  }
  if (tid + 1u == GROUP_SIZE) counters[block_count * block_size] = next;  // particles outside the root come last
#else
#if STAGE == SCAN_BRICKS
  uint b = levels[level].begin + group_index();
  if (b >= levels[level].end) return;
  uint first = bricks[b].first_counter;
  uint start = bricks[b].bounds[0];
#else
  if (group_index() >= block_count) return;
  uint first = group_index() * block_size;
  uint start = STAGE == SCAN_BLOCKS ? block_starts[group_index()] : 0u;
#endif
  uvec4 sizes;
  for (uint k = 0u; k < 4u; ++k) sizes[k] = 4u * tid + k < block_size ? counters[first + 4u * tid + k] : 0u;
  uint total = sizes.x + sizes.y + sizes.z + sizes.w;
  uint next = start + sum_before(total);
#if STAGE == SUM_BLOCKS
  if (tid + 1u == GROUP_SIZE) block_starts[group_index()] = next + total;
#else
  for (uint k = 0u; k < 4u && 4u * tid + k < block_size; ++k) {
    counters[first + 4u * tid + k] = next;
#if STAGE == SCAN_BRICKS
    uint per_octant = block_size >> DIM;
    if (tid + k > 0u && (4u * tid + k) % per_octant == 0u) bricks[b].bounds[(4u * tid + k) / per_octant] = next;
#endif
    next += sizes[k];
  }
#endif
#endif
}
