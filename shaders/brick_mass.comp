// variants: DIM=2,3
// One group a brick: deposits its own particles in shared memory, and adds its children's mass.
#include "threads.glsl"
#include "particles.glsl"
#include "bricks.glsl"
#include "brick_tiles.glsl"

const int OWNED = (NODES + int(GROUP_SIZE) - 1) / int(GROUP_SIZE);  // nodes that a thread sums
const uint CHUNK = 32768u;

// Shared atomics take integers. The unit is fitted to each chunk's mass, so nothing overflows and light
// particles keep their digits.
shared uint tile[OWNED * int(GROUP_SIZE)];
shared uint heaviest_share;

// A parent's cloud is exactly (1, 3, 3, 1) / 4 of its child's.
float restricted(int child, ivec3 node) {
  const vec4 MASK = vec4(0.25, 0.75, 0.75, 0.25);
  ivec3 first = 2 * node - 2;
  ivec3 low = max(-first, 0);
  ivec3 high = min(SIDE - first, 4);
  float sum = 0.0;
#if DIM == 3
  for (int z = low.z; z < high.z; ++z)
#endif
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
#if DIM == 3
        sum += MASK[x] * MASK[y] * MASK[z] * masses[child * NODES + index_of(first + ivec3(x, y, z), SIDE)];
#else
        sum += MASK[x] * MASK[y] * masses[child * NODES + index_of(ivec3(first.xy + ivec2(x, y), 0), SIDE)];
#endif
      }
    }
  return sum;
}

float from_children(uint b, ivec3 node) {
  float sum = 0.0;
  for (int o = 0; o < OCTANTS; ++o) {
    int child = bricks[b].child[o];
    ivec3 in_octant = node - octant_bits(o) * (CELLS / 2);
    if (child != NO_BRICK && all(greaterThanEqual(in_octant, ivec3(0))) && all(lessThanEqual(in_octant, ivec3(SIDE / 2)))) {
      sum += restricted(child, in_octant);
    }
  }
  return sum;
}

void main() {
  uint b = levels[level].begin + group_index();
  if (b >= levels[level].end) return;
  uint me = gl_LocalInvocationIndex;
  uint end = bricks[b].begin + (is_deepest() ? bricks[b].total : bricks[b].depositors);
  float sum[OWNED];
  for (int k = 0; k < OWNED; ++k) sum[k] = 0.0;

  for (uint start = bricks[b].begin; start < end; start += CHUNK) {
    uint stop = min(start + CHUNK, end);
    for (int k = 0; k < OWNED; ++k) tile[uint(k) * GROUP_SIZE + me] = 0u;
    if (me == 0u) heaviest_share = floatBitsToUint(1e-28);
    SYNC_GROUP;
    float share = 0.0;
    for (uint place = start + me; place < stop; place += GROUP_SIZE) share += bodies[order[place]].w;
    atomicMax(heaviest_share, floatBitsToUint(share));
    SYNC_GROUP;
    float units = 4.0e9 / (uintBitsToFloat(heaviest_share) * float(min(stop - start, GROUP_SIZE)));
    for (uint place = start + me; place < stop; place += GROUP_SIZE) {
      vec4 body = bodies[order[place]];
      Cloud cloud = cloud_in_brick(body.xyz);
      FOR_CLOUD(x, y, z) {
        atomicAdd(tile[index_of(cloud.cell + ivec3(x, y, z), SIDE)], uint(body.w * units * CLOUD_WEIGHT(cloud, x, y, z) + 0.5));
      }
    }
    SYNC_GROUP;
    for (int k = 0; k < OWNED; ++k) sum[k] += float(tile[uint(k) * GROUP_SIZE + me]) / units;
  }

  bool has_children = end != bricks[b].begin + bricks[b].total;
  for (int k = 0; k < OWNED; ++k) {
    int node = k * int(GROUP_SIZE) + int(me);
    if (node < NODES) masses[int(b) * NODES + node] = sum[k] + (has_children ? from_children(b, node_at(node, SIDE)) : 0.0);
  }
}
