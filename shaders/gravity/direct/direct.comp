// variants: NEWTONIAN=0,1 PERIODIC=0,1 TARGETS=1,4 MIXED=0,1
// The exact sum over pairs, with Plummer (1911) softening. For d = x_j - x_i, s^2 = d.d + softening^2 and power P:
//   a_i = sum_j m_j d s^-(P+1),   Phi_i = sum_j m_j s^(1-P) / (1 - P), or m_j ln s for P = 1.
// In a periodic box d runs to the nearest image, and the smooth part of the Ewald (1921) sum is subtracted. With MIXED,
// each particle adds half of its own squared softening to s^2.
//
// A group does one job: a block of targets and a run of sources. Sources pass through shared memory a tile at a time,
// and each thread keeps TARGETS particles in registers, so that one read serves several pairs. The runs of one round go
// to separate sums, which direct_total.comp adds up.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "gravity/direct/pair.glsl"

layout(binding = kRunSumsImage, rgba32f) uniform restrict imageBuffer sums;  // `count` records for each run of a round
uniform uint first_job;
uniform uint end_job;
uniform uint target_blocks;
uniform uint round_begin;  // the round's first source
uniform uint run_length;
shared vec4 tile[GROUP_SIZE];

#if MIXED
layout(binding = kSofteningsImage, r32ui) uniform restrict readonly uimageBuffer half_softening2;
shared float tile_softenings[GROUP_SIZE];
float half_softening2_of(uint i) { return uintBitsToFloat(imageLoad(half_softening2, int(min(i, count - 1u))).x); }
#define SOFTENING2(t, j) (target_softenings[t] + tile_softenings[j])
#else
#define SOFTENING2(t, j) softening2
#endif

const uint UNROLLED = NEWTONIAN == 1 && PERIODIC == 0 ? 8u : 1u;  // loop overhead matters only for the cheapest pairs

void main() {
  uint tid = gl_LocalInvocationIndex;
  uint job = first_job + group_index();
  if (job >= end_job) return;
  uint run = job / target_blocks;
  uint source_begin = round_begin + run * run_length;
  uint source_end = min(source_begin + run_length, count);
  uint group_begin = job % target_blocks * GROUP_SIZE * uint(TARGETS);
  uint index[TARGETS];
  vec3 target[TARGETS];
  vec4 total[TARGETS];
  float target_softenings[TARGETS];
  for (int t = 0; t < TARGETS; ++t) {
    index[t] = group_begin + uint(t) * GROUP_SIZE + tid;
    target[t] = body_at(min(index[t], count - 1u)).xyz;
    total[t] = vec4(0);
#if MIXED
    target_softenings[t] = softening2 + half_softening2_of(index[t]);
#endif
  }

  vec4 fetched = body_at(min(source_begin + tid, count - 1u));
  for (uint start = source_begin; start < source_end; start += GROUP_SIZE) {
    tile[tid] = fetched;
#if MIXED
    tile_softenings[tid] = half_softening2_of(start + tid);
#endif
    fetched = body_at(min(start + GROUP_SIZE + tid, count - 1u));
    SYNC_GROUP;
    vec4 sum[TARGETS];  // summing by tiles limits rounding error
    for (int t = 0; t < TARGETS; ++t) sum[t] = vec4(0);
    bool holds_targets = start >= group_begin && start < group_begin + GROUP_SIZE * uint(TARGETS);
    if (holds_targets || start + GROUP_SIZE > source_end) {
      for (uint j = 0u; j < min(GROUP_SIZE, source_end - start); ++j) {
        vec4 source = tile[j];
        for (int t = 0; t < TARGETS; ++t)
          add_pair(target[t], vec4(source.xyz, start + j == index[t] ? 0.0 : source.w), SOFTENING2(t, j), sum[t]);
      }
    } else {
      for (uint j = 0u; j < GROUP_SIZE; j += UNROLLED) {
        for (uint k = 0u; k < UNROLLED; ++k) {
          vec4 source = tile[j + k];
          for (int t = 0; t < TARGETS; ++t) add_pair(target[t], source, SOFTENING2(t, j + k), sum[t]);
        }
      }
    }
    for (int t = 0; t < TARGETS; ++t) total[t] += sum[t];
    SYNC_GROUP;
  }

  for (int t = 0; t < TARGETS; ++t) {
    int texel = int(run * count + index[t]);
    if (index[t] < count) imageStore(sums, texel, round_begin == 0u ? total[t] : imageLoad(sums, texel) + total[t]);
  }
}
