// variants: DRIFT=0,1
// result = scale * base + step * slope, keeping base's fourth float. With DRIFT the results are velocities, and
// the positions move on by them in the same pass. An output may be its input.
#include "threads.glsl"

layout(binding = 0, rgba32f) uniform readonly imageBuffer base;
layout(binding = 1, rgba32f) uniform readonly imageBuffer slope;
layout(binding = 2, rgba32f) uniform writeonly imageBuffer result;
layout(binding = 3, rgba32f) uniform readonly imageBuffer positions;
layout(binding = 4, rgba32f) uniform writeonly imageBuffer moved;
layout(std430, binding = 2) restrict writeonly buffer Verdict {
  uint last_serial;
  uint diverged;
};
uniform uint count;
uniform uint serial;
uniform float scale;
uniform float step_length;
uniform float drift_length;
uniform bool wrap;
uniform float result_limit;
uniform float position_limit;

// By the bits, since a compiler may assume that floats are finite.
void check(vec3 value, float limit) {
  if (any(greaterThan(floatBitsToUint(value) & 0x7FFFFFFFu, uvec3(floatBitsToUint(limit))))) diverged = 1u;
}

vec3 wrapped(vec3 position) {
  if (!wrap) return position;
  position -= floor(position + 0.5);
  return position + vec3(lessThan(position, vec3(-0.5))) - vec3(greaterThanEqual(position, vec3(0.5)));
}

void main() {
  if (thread_index() >= count) return;
  int i = int(thread_index());
  if (i == 0) last_serial = serial;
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
