// Reads a gpu::ActiveSet: each particle's straight path during its present step, and the list of the active ones.
// None of this counts towards a program's eight images and storage blocks.
#include "compute/gl/dispatch.glsl.h"
#include "compute/gl/step_layout.glsl.h"

layout(std140, binding = kClockBlock) uniform Clock { StepClock clock; };
layout(binding = kStartsSampler) uniform samplerBuffer path_starts;
layout(binding = kDriftsSampler) uniform samplerBuffer path_drifts;
layout(binding = kGravitySampler) uniform samplerBuffer path_gravity;
layout(binding = kStackSampler) uniform usamplerBuffer step_stack;
layout(binding = kKicksSampler) uniform usamplerBuffer step_kicks;

// The group counts and the length of a list with this many entries, as StepClock holds them.
uvec4 list_of(uint entries) {
  uint groups = (entries + uint(kGroupThreads) - 1u) / uint(kGroupThreads);
  uint rows = max((groups + uint(kGroupsPerRow) - 1u) / uint(kGroupsPerRow), 1u);
  return uvec4(min(groups, uint(kGroupsPerRow)), rows, 1, entries);
}

// Lengthens such a list, which starts as zeros in a storage block, and sets `entry` to the index of the new entry.
#define APPEND(list, entry) { \
  entry = atomicAdd(list.w, 1u); \
  if (entry % uint(kGroupThreads) == 0u) { \
    atomicMax(list.x, list_of(entry + 1u).x); \
    atomicMax(list.y, list_of(entry + 1u).y); \
    atomicMax(list.z, 1u); \
  } \
}

// The position where the step began, and the mass.
vec4 start_of(uint row) { return texelFetch(path_starts, int(row)); }
// The velocity after the opening kick, and the time at which the step began.
vec4 drift_of(uint row) { return texelFetch(path_drifts, int(row)); }
// The gravity where the step began, without the expansion's weight, and the time at which the step ends.
vec4 gravity_of(uint row) { return texelFetch(path_gravity, int(row)); }

// The time since then, in the frame's units.
float time_since(float fraction) { return clock.duration * (clock.now - fraction); }

// The present position and the mass. In a periodic box, it may lie a little outside.
vec4 body_now(uint row) {
  vec4 drift = drift_of(row);
  return start_of(row) + vec4(drift.xyz * time_since(drift.w), 0);
}

// Entry k of the active list. It is kNoRow in a gap, and past the end.
uint active_row(uint k) { return k < clock.due.w ? texelFetch(step_stack, int(clock.first_due + k)).x : kNoRow; }

// Entry k of the last opening kicks, or kNoRow. A woken particle has a negative `duration` in a forward run, since it
// takes back part of its kick.
uint opened_row(uint k, out float duration) {
  uvec2 kick = k < clock.opened.w ? texelFetch(step_kicks, int(k)).xy : uvec2(kNoRow, 0);
  duration = uintBitsToFloat(kick.y);
  return kick.x;
}
