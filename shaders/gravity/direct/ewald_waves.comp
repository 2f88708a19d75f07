// variants: STAGE=AMPLITUDES,ACCELERATE ACTIVE=0,1
// The Fourier-space part of the Ewald (1921) sum. For each mode k = 2 pi n, with A as in gravity/ewald.h:
//   AMPLITUDES, a mode per group    C = sum_j m_j cos(k.x_j),   S = sum_j m_j sin(k.x_j)
//   ACCELERATE                      a(x) = sum_k A k [S cos(k.x) - C sin(k.x)],
//                                   Phi(x) = -sum_k A [C cos(k.x) + S sin(k.x)]
// Both take the particles from slice_begin to slice_end. With ACTIVE they are drifted as they are read, and
// ACCELERATE takes that part of the active list.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "compute/group_sum.glsl"
#include "compute/phase.glsl"
#include "gravity/direct/direct_layout.glsl.h"
#if ACTIVE
#include "compute/active_set.glsl"
#define body_at body_now
#endif

layout(std430, binding = kWavesBuffer) restrict readonly buffer Waves { vec4 waves[]; };
layout(std430, binding = kAmplitudesBuffer) restrict buffer Amplitudes { vec2 amplitudes[]; };
uniform uint wave_count;
uniform uint slice_begin;
uniform uint slice_end;
uniform float self_potential;
uniform float potential_offset;

vec2 phase_of(vec3 wave, vec3 position) { return phase_of_turns(dot(wave, position)); }

void main() {
#if STAGE == AMPLITUDES
  uint wave = group_index();
  vec2 sum = vec2(0);
  for (uint i = slice_begin + gl_LocalInvocationIndex; i < slice_end; i += GROUP_SIZE) {
    vec4 body = body_at(i);
    sum += body.w * phase_of(waves[wave].xyz, body.xyz);
  }
  vec2 total = rounded(group_sum(Sum(vec4(sum, 0, 0), vec4(0)))).xy;
  if (gl_LocalInvocationIndex == 0u) amplitudes[wave] = slice_begin == 0u ? total : amplitudes[wave] + total;
#else
  uint i = slice_begin + thread_index();
  if (i >= slice_end) return;
#if ACTIVE
  i = active_row(i);
  if (i >= count) return;
#endif
  vec4 body = body_at(i);
  vec4 sum = vec4(0);
  for (uint w = 0u; w < wave_count; ++w) {
    vec2 phase = phase_of(waves[w].xyz, body.xyz);
    vec2 amplitude = waves[w].w * amplitudes[w];
    sum += vec4(TWO_PI * waves[w].xyz * (amplitude.y * phase.x - amplitude.x * phase.y), -dot(amplitude, phase));
  }
  set_force(i, force_at(i) + sum + vec4(0, 0, 0, potential_offset - body.w * self_potential));
#endif
}
