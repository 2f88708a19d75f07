// variants: DIM=2,3 NEWTONIAN=0,1 MIXED=0,1
// The short-range part of the force split, as in P3M (Hockney and Eastwood 1981). With d the offset in cells and
// r^2 = d.d within the cutoff, a neighbour of mass m adds m d [(r^2 + e^2)^-(P+1)/2 - blurred_force_factor(r^2)].
// With MIXED softenings, e is the smallest, and r^2 also includes the softness of both particles.
// One group takes up to kPairsJob particles of an octant. If there are few, several threads share each particle.
#include "gravity/blur/gpu/brick_layout.glsl.h"
#define THREADS kPairsJob
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "gravity/blur/bricks.glsl"
#include "gravity/blur/brick_images.glsl"

uniform bool periodic;
uniform float power;

const float OCTANT_CELLS = float(CELLS / 2);
const uint BATCH = 4u * GROUP_SIZE;
const float BOX_UNITS = 256.0;  // fixed-point units per cell, since shared atomics need integers

shared vec4 sources[BATCH];
shared float source_softness[MIXED == 1 ? BATCH : 1u];
shared uint source_count[2];
shared uint slot_offsets[SLOTS];
shared uint slot_ends[SLOTS];
shared int box[6];  // the targets' bounding box, relative to the octant's corner

Remainder rule;
float target_softness;

// It is limited to the cutoff, which keeps the polynomials finite.
float softness_in_cells(uint sorted_index, float inverse_cell) {
  return MIXED == 1 ? min(softness_at(int(sorted_index)) * inverse_cell * inverse_cell, rule.cutoff2) : 0.0;
}

void list_source(uint j, vec4 source, float softness) {
  sources[j] = source;
  if (MIXED == 1) source_softness[j] = softness;
}

vec4 remainder(vec3 target, uint j) {
  vec4 source = sources[j];
  vec3 offset = source.xyz - target;
  float r2 = dot(offset, offset);
  if (MIXED == 1) r2 += target_softness + source_softness[j];
  float softened = r2 + rule.softening2;
#if NEWTONIAN
  float depth = inversesqrt(softened);
  float force_factor = depth * depth * depth;
#else
  float force_factor = pow(softened, -0.5 * (power + 1.0));
  float depth = power == 1.0 ? -0.5 * log(softened) : softened * force_factor / (power - 1.0);
#endif
  vec2 blurred = vec2((rule.blurred_force_factor[0] * r2 + rule.blurred_force_factor[1]) * r2 + rule.blurred_force_factor[2],
                      rule.blurred_potential[0]);
  for (int k = 1; k < kPotentialTerms; ++k)
    blurred = blurred * r2 + vec2(rule.blurred_force_factor[k + 2], rule.blurred_potential[k]);
  float mass = r2 < rule.cutoff2 ? source.w : 0.0;
  return vec4(offset * (mass * (force_factor - blurred.x)), -mass * (depth + blurred.y));
}

void main() {
  if (job_index() >= pairs.size) return;
  uvec2 job = jobs[first_pairs_job + job_index()];
  uint b = job.x;
  int octant = int(job.y & 7u);
  uint tid = gl_LocalInvocationIndex;
  uint begin = bricks[b].bounds[octant] + job.y / 16u * uint(kPairsJob);
  uint targets = min(uint(kPairsJob), bricks[b].bounds[octant + 1] - begin);
  uint threads_per_target = GROUP_SIZE / targets;
  uint target_number = tid % targets;
  uint helper_number = tid / targets;

  int own_level = bricks[b].level;
  float inverse_cell = weights[own_level].inverse_cell;
  rule = weights[own_level].remainders[(job.y >> 3) & 1u];
  vec4 to_cells = vec4(vec3(inverse_cell), 1);
  vec4 target = texelFetch(sorted_bodies, int(begin + target_number)) * to_cells;
  target_softness = softness_in_cells(begin + target_number, inverse_cell);
  vec3 corner = OCTANT_CELLS * floor(target.xyz / OCTANT_CELLS);

  if (tid < uint(SLOTS)) {
    ivec2 to = locate_neighbour(octant, int(tid));
    int other = bricks[b].neighbour[to.x];
    slot_offsets[tid] = other == NO_BRICK ? 0u : bricks[other].bounds[to.y];
    slot_ends[tid] = other == NO_BRICK ? 0u : count_in(uint(other), to.y);
  }
  if (tid < 6u) box[tid] = tid < 3u ? 1 << 30 : 0;
  if (tid < 2u) source_count[tid] = 0u;
  if (tid < targets) list_source(tid, target, target_softness);
  SYNC_GROUP;
  ivec3 in_box = ivec3((target.xyz - corner) * BOX_UNITS);
  for (int k = 0; k < DIM && tid < targets; ++k) {
    atomicMin(box[k], in_box[k]);
    atomicMax(box[3 + k], in_box[k] + 1);
  }
  if (tid + 1u == GROUP_SIZE) {
    uint total = 0u;
    for (int slot = 0; slot < SLOTS; ++slot) {
      slot_offsets[slot] -= total;
      total += slot_ends[slot];
      slot_ends[slot] = total;
    }
  }
  vec4 sum = vec4(0);
  for (uint j = helper_number; j < targets && helper_number < threads_per_target; j += threads_per_target) {
    if (j != target_number) sum += remainder(target.xyz, j);
  }
  SYNC_GROUP;
  vec3 low = vec3(box[0], box[1], DIM == 3 ? box[2] : 0) / BOX_UNITS;
  vec3 high = vec3(box[3], box[4], box[5]) / BOX_UNITS;

  // The neighbours are read in batches. Those within the cutoff of the box are listed and then summed.
  uint nearby = slot_ends[SLOTS - 1];
  int slot = 0;
  for (uint start = 0u, side = 0u; start < nearby; start += BATCH, side ^= 1u) {
    for (uint n = start + tid; n < min(start + BATCH, nearby); n += GROUP_SIZE) {
      while (n >= slot_ends[slot]) ++slot;
      uint sorted_index = slot_offsets[slot] + n;
      vec4 source = texelFetch(sorted_bodies, int(sorted_index)) * to_cells;
      if (periodic) {
        vec3 centre = corner + OCTANT_CELLS * (vec3(node_at(slot, 3)) - 0.5);
        source.xyz += inverse_cell * floor(centre / inverse_cell + 0.5) * vec3(1, 1, DIM - 2);
      }
      vec3 gap = source.xyz - corner;
      gap -= clamp(gap, low, high);
      bool is_target = slot == SLOTS / 2 && sorted_index - begin < targets;
      float softness = softness_in_cells(sorted_index, inverse_cell);
      if (dot(gap, gap) + softness < rule.cutoff2 && !is_target) list_source(atomicAdd(source_count[side], 1u), source, softness);
    }
    if (tid == 0u) source_count[side ^ 1u] = 0u;
    SYNC_GROUP;
    uint listed = helper_number < threads_per_target ? source_count[side] : 0u;
    for (uint j = helper_number; j < listed; j += threads_per_target) sum += remainder(target.xyz, j);
    SYNC_GROUP;
  }

  sources[tid] = sum;
  SYNC_GROUP;
  if (tid >= targets) return;
  for (uint k = 1u; k < threads_per_target; ++k) sum += sources[tid + k * targets];
  uint index = texelFetch(order, int(begin + tid)).x;
  set_force(index, force_at(index) + sum * vec4(vec3(rule.force_unit), rule.potential_unit));
}
