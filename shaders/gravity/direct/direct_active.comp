// variants: NEWTONIAN=0,1 PERIODIC=0,1 STAGE=PAIRS,TOTAL
// The sum of direct.comp, for one slice of the active particles. Each source is drifted as it is read.
//   PAIRS   a group takes a block of targets and a run of sources. If there are fewer targets than threads, several
//           threads share the sources of one target
//   TOTAL   adds up the runs
#include "compute/threads.glsl"
#include "compute/active_set.glsl"
#include "compute/particles.glsl"
#include "gravity/direct/pair.glsl"

layout(binding = kRunSumsImage, rgba32f) uniform restrict imageBuffer sums;  // `per_slice` records for each run
layout(binding = kSofteningsImage, r32ui) uniform restrict readonly uimageBuffer half_softening2;
uniform bool is_mixed;
uniform uint slice_begin;
uniform uint per_slice;
uniform uint run_length;
uniform uint runs;

#if STAGE == PAIRS

shared vec4 tile[GROUP_SIZE];
shared float tile_softenings[GROUP_SIZE];

float half_softening2_of(uint row) { return is_mixed ? uintBitsToFloat(imageLoad(half_softening2, int(row)).x) : 0.0; }

void main() {
  uint tid = gl_LocalInvocationIndex;
  uint targets = 1u << findMSB(2u * min(clock.due.w, GROUP_SIZE) - 1u);
  uint in_slice = gl_WorkGroupID.x * GROUP_SIZE + tid % targets;
  uint row = min(active_row(slice_begin + in_slice), count - 1u);
  vec3 target = body_now(row).xyz;
  float target_softening = softening2 + half_softening2_of(row);
  uint run = gl_WorkGroupID.y;
  uint source_end = min((run + 1u) * run_length, count);
  vec4 total = vec4(0);
  for (uint start = run * run_length; start < source_end; start += GROUP_SIZE) {
    uint source = min(start + tid, count - 1u);
    tile[tid] = body_now(source);
    tile_softenings[tid] = half_softening2_of(source);
    SYNC_GROUP;
    vec4 sum = vec4(0);  // summing by tiles limits rounding error
    for (uint j = tid / targets; j < min(GROUP_SIZE, source_end - start); j += GROUP_SIZE / targets) {
      vec4 body = tile[j];
      add_pair(target, vec4(body.xyz, start + j == row ? 0.0 : body.w), target_softening + tile_softenings[j], sum);
    }
    total += sum;
    SYNC_GROUP;
  }

  tile[tid] = total;
  for (uint stride = GROUP_SIZE / 2u; stride >= targets; stride /= 2u) {
    SYNC_GROUP;
    if (tid < stride) tile[tid] += tile[tid + stride];
  }
  if (tid < targets) imageStore(sums, int(run * per_slice + in_slice), tile[tid]);
}

#else

void main() {
  uint row = active_row(slice_begin + thread_index());
  if (row >= count) return;
  vec4 total = vec4(0);
  for (uint run = 0u; run < runs; ++run) total += imageLoad(sums, int(run * per_slice + thread_index()));
  set_force(row, total);
}

#endif
