// variants: DIM=2,3 STAGE=0,1
// 0 moves each particle down to its brick of this level and counts it in an octant. Once the tree is built,
// 1 gives it a place in `order`, which sorts the particles by brick.
#include "threads.glsl"
#include "particles.glsl"
#include "force_law.glsl"
#include "bricks.glsl"

const uint NOWHERE = 0xFFFFFFFFu;
layout(std430, binding = 4) restrict buffer Owners { uint owners[]; };  // 8 * brick + octant
layout(std430, binding = 5) restrict writeonly buffer Order { uint order[]; };
uniform float inside_limit;
uniform float heavy_mass;
uniform float total_mass;

#if STAGE == 0

// Near the root nearly all particles share a few counters, so each group tallies in shared memory first.
const uint PER_THREAD = 8u;  // as kParticlesPerThread
shared uint tally_owner[GROUP_SIZE];
shared uint tally[GROUP_SIZE];
shared uint group_reach;

int octant_of(vec3 position) {
  ivec3 bits = ((ivec3(floor(in_root(position) * float(1 << 30))) + (1 << 29)) >> max(29 - level, 0)) & 1;
  return bits.x + 2 * bits.y + (DIM == 3 ? 4 * bits.z : 0);
}

void descend(uint i, inout uint reach) {
  int brick = 0;
  if (level > 0) {
    uint last = owners[i];
    brick = last == NOWHERE ? NO_BRICK : bricks[last / 8u].child[last % 8u];
    if (brick == NO_BRICK) return;
  }
  vec4 body = bodies[i];
  if (level == 0) {
    uvec3 size = floatBitsToUint(body.xyz) & 0x7FFFFFFFu;  // these order as the floats do, with NaN largest
    uint largest = max(size.x, max(size.y, size.z));
    reach = max(reach, largest);
    if (largest >= floatBitsToUint(inside_limit)) {
      owners[i] = NOWHERE;
      return;
    }
  }
  int octant = octant_of(body.xyz);
  uint owner = uint(8 * brick + octant);
  owners[i] = owner;
  if (body.w > heavy_mass) atomicOr(bricks[brick].heavy_octants, 1u << octant);
  uint slot = (owner * 0x9E3779B1u) >> 24;
  uint holder = atomicCompSwap(tally_owner[slot], NOWHERE, owner);
  if (holder == NOWHERE || holder == owner) {
    atomicAdd(tally[slot], 1u);
  } else {
    atomicAdd(bricks[brick].counts[octant], 1u);
  }
}

void main() {
  uint me = gl_LocalInvocationIndex;
  tally_owner[me] = NOWHERE;
  tally[me] = 0u;
  if (me == 0u) group_reach = 0u;
  SYNC_GROUP;
  uint reach = 0u;
  for (uint k = 0u; k < PER_THREAD; ++k) {
    uint i = (group_index() * PER_THREAD + k) * GROUP_SIZE + me;
    if (i < count) descend(i, reach);
  }
  if (level == 0) atomicMax(group_reach, reach);
  SYNC_GROUP;
  uint owner = tally_owner[me];
  if (owner != NOWHERE) atomicAdd(bricks[owner / 8u].counts[owner % 8u], tally[me]);
  if (level == 0 && me == 0u) atomicMax(reach_bits, group_reach);
}

#else

void main() {
  uint i = thread_index();
  if (i >= count) return;
  uint owner = owners[i];
  if (owner != NOWHERE) {
    order[atomicAdd(bricks[owner / 8u].cursors[owner % 8u], 1u)] = i;
  } else {
    vec3 position = bodies[i].xyz;
    vec2 law = force_law(dot(position, position));
    forces[i] = total_mass * vec4(-position * law.x, law.y);
  }
}

#endif
