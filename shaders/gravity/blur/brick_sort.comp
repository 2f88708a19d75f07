// variants: DIM=2,3 STAGE=TALLY_ROOT,TALLY_BRICKS,SCATTER,OUTSIDE
// A counting sort by Morton (1966) key, in rounds of several levels each. The particles are visited in the previous
// evaluation's order, which is nearly sorted.
//   TALLY_ROOT     the first round: counts each particle on a grid over the root
//   TALLY_BRICKS   a later round, on grids over the bricks of `level`
//   SCATTER        moves each particle to the start of its grid cell + its rank there
//   OUTSIDE        particles outside the root feel the rest as one mass M at the origin:
//                  a = -M x (x.x + softening^2)^-(P+1)/2
#define ONLY_SORTS
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "gravity/force_law.glsl"
#include "gravity/blur/bricks.glsl"

layout(binding = kSortedImage, rgba32f) uniform restrict writeonly imageBuffer new_sorted_bodies;
layout(binding = kOrderImage, r32ui) uniform restrict writeonly uimageBuffer new_order;
layout(binding = kSortedSoftnessImage, r32ui) uniform restrict writeonly uimageBuffer new_sorted_softness;
layout(binding = kSoftnessSampler) uniform usamplerBuffer softness;
layout(binding = kLastOrderSampler) uniform usamplerBuffer last_order;
// A counter, and the particle's rank in it.
layout(binding = kTicketsImage, rg32ui) uniform restrict uimageBuffer tickets;
uniform bool has_last_order;
uniform bool is_mixed;  // whether there are several softenings
uniform int depth;       // levels that this round's grids distinguish
uniform int last_level;  // the level and depth of the previous round
uniform int last_depth;
uniform float inverse_side;  // of a brick of `level`
uniform float inside_limit;
uniform float heavy_mass;
uniform float light_mass;

const uint NO_COUNTER = 0xFFFFFFFFu;

uint original_index(uint k) { return has_last_order ? texelFetch(last_order, int(k)).x : k; }

// Until they are sorted, the bodies are stored in the force array.
#define UNSORTED_BODY force_at

#if STAGE == TALLY_ROOT || STAGE == TALLY_BRICKS

uint spread_bits(uint bits) {
#if DIM == 2
  bits = (bits | bits << 8) & 0x00FF00FFu;
  bits = (bits | bits << 4) & 0x0F0F0F0Fu;
  bits = (bits | bits << 2) & 0x33333333u;
  return (bits | bits << 1) & 0x55555555u;
#else
  bits = (bits | bits << 8) & 0x0300F00Fu;
  bits = (bits | bits << 4) & 0x030C30C3u;
  return (bits | bits << 2) & 0x09249249u;
#endif
}

// Every factor is a power of two, so this is exact.
uint morton_key(vec3 position) {
  float cells = float(1 << depth);
  precise vec3 in_bricks = position * inverse_side;
  precise vec3 within = floor(in_bricks * cells) - floor(in_bricks) * cells;
  uvec3 cell = uvec3((ivec3(within) + (level == 0 ? 1 << depth >> 1 : 0)) & ((1 << depth) - 1));
  return spread_bits(cell.x) | spread_bits(cell.y) << 1 | (DIM == 3 ? spread_bits(cell.z) << 2 : 0u);
}

uint counter_of(uint k, inout uint max_coordinate) {
#if STAGE == TALLY_ROOT
  vec4 body = body_at(original_index(k));
  set_force(k, vec4(body.xyz, body.w < heavy_mass ? body.w : 0.0));
  uvec3 size = floatBitsToUint(body.xyz) & 0x7FFFFFFFu;  // these compare as the floats do, with NaN largest
  max_coordinate = max(size.x, max(size.y, size.z));
  return max_coordinate < floatBitsToUint(inside_limit) ? morton_key(body.xyz) : 1u << DIM * depth;
#else
  uint key = imageLoad(tickets, int(k)).x - levels[last_level].first_counter;
  uint anchor = key >> DIM * last_depth;
  if (anchor >= levels[last_level].end - levels[last_level].begin) return NO_COUNTER;
  int b = int(levels[last_level].begin + anchor);
  for (int below = last_depth - 1; below >= 0 && b != NO_BRICK; --below)
    b = bricks[b].child[(key >> DIM * below) & uint(OCTANTS - 1)];
  return b == NO_BRICK ? NO_COUNTER : bricks[b].first_counter + morton_key(UNSORTED_BODY(k).xyz);
#endif
}

// A group's particles use few distinct counters, so the group counts them in shared memory first.
shared uint tally_counter[GROUP_SIZE];
shared uint tally[GROUP_SIZE];
shared uint group_max_coordinate;

void main() {
  uint tid = gl_LocalInvocationIndex;
  uint k = thread_index();
  uint max_coordinate = 0u;
  uint counter = k < count ? counter_of(k, max_coordinate) : NO_COUNTER;
  tally_counter[tid] = NO_COUNTER;
  tally[tid] = 0u;
  if (tid == 0u) group_max_coordinate = 0u;
  SYNC_GROUP;
  uint slot = (counter * 0x9E3779B1u) >> 24;  // Fibonacci hashing (2^32 over the golden ratio) to 256 slots
  uint rank = 0u;
  bool in_tally = false;
  if (counter != NO_COUNTER) {
    uint holder = atomicCompSwap(tally_counter[slot], NO_COUNTER, counter);
    in_tally = holder == NO_COUNTER || holder == counter;
    if (in_tally) rank = atomicAdd(tally[slot], 1u);
    if (!in_tally) rank = atomicAdd(counters[counter], 1u);
  }
  if (STAGE == TALLY_ROOT && max_coordinate > group_max_coordinate) atomicMax(group_max_coordinate, max_coordinate);
  SYNC_GROUP;
  if (tally_counter[tid] != NO_COUNTER) tally[tid] = atomicAdd(counters[tally_counter[tid]], tally[tid]);
  if (STAGE == TALLY_ROOT && tid == 0u && group_max_coordinate > status.max_coordinate_bits)
    atomicMax(status.max_coordinate_bits, group_max_coordinate);
  SYNC_GROUP;
  if (counter != NO_COUNTER) imageStore(tickets, int(k), uvec4(counter, rank + (in_tally ? tally[slot] : 0u), 0, 0));
}

#elif STAGE == SCATTER

void main() {
  uint k = thread_index();
  if (k >= count) return;
  uvec2 ticket = imageLoad(tickets, int(k)).xy;
  int sorted_index = int(counters[ticket.x] + ticket.y);
  imageStore(new_sorted_bodies, sorted_index, UNSORTED_BODY(k));
  imageStore(new_order, sorted_index, uvec4(original_index(k)));
  if (is_mixed) imageStore(new_sorted_softness, sorted_index, texelFetch(softness, int(original_index(k))));
}

#else

void main() {
  // A system that moves as a whole may leave the root before the host has enlarged it.
  float mass_inside = light_mass * float(bricks[0].bounds[8]) / float(count);
  for (uint k = bricks[0].bounds[8] + thread_index(); k < count; k += gl_NumWorkGroups.x * GROUP_SIZE) {
    vec3 position = texelFetch(sorted_bodies, int(k)).xyz;
    vec2 law = force_law(dot(position, position));
    set_force(texelFetch(order, int(k)).x, mass_inside * vec4(-position * law.x, law.y));
  }
}

#endif
