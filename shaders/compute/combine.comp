// variants: DRIFT=0,1
// result = scale * base + step * slope, keeping the w of base. With DRIFT that is a kick, and a drift follows in the
// same pass, as in the leapfrog (Hockney and Eastwood 1981):
//   v' = scale v + step_length a,   x' = x + drift_length v'.
// An output may be the same array as its input.
#include "compute/gl/array_layout.glsl.h"
#include "compute/periodic.glsl"
#include "compute/threads.glsl"

layout(binding = kBaseImage, rgba32f) uniform readonly imageBuffer base;
layout(binding = kSlopeImage, rgba32f) uniform readonly imageBuffer slope;
layout(binding = kResultImage, rgba32f) uniform writeonly imageBuffer result;
layout(binding = kPositionsImage, rgba32f) uniform readonly imageBuffer positions;
layout(binding = kMovedImage, rgba32f) uniform writeonly imageBuffer moved;
layout(std430, binding = kFiniteCheckBuffer) restrict writeonly buffer Findings { FiniteCheck finite_check; };
uniform uint count;
uniform uint serial;
uniform float scale;
uniform float step_length;
uniform float drift_length;
uniform bool wrap;
uniform float result_limit;
uniform float position_limit;

// Compares the bits, since a compiler may assume that floats are finite.
void check(vec3 value, float limit) {
  if (any(greaterThan(floatBitsToUint(value) & 0x7FFFFFFFu, uvec3(floatBitsToUint(limit))))) finite_check.diverged = 1u;
}

vec3 wrapped(vec3 position) { return wrap ? within_box(position) : position; }

void main() {
  if (thread_index() >= count) return;
  int i = int(thread_index());
  if (i == 0) finite_check.serial = serial;
  vec4 start = imageLoad(base, i);
  vec3 sum = scale * start.xyz + step_length * imageLoad(slope, i).xyz;
  check(sum, result_limit);
#if DRIFT
  vec4 body = imageLoad(positions, i);
  body.xyz += drift_length * sum;
  check(body.xyz, position_limit);
  imageStore(moved, i, vec4(wrapped(body.xyz), body.w));
#else
  sum = wrapped(sum);
#endif
  imageStore(result, i, vec4(sum, start.w));
}
