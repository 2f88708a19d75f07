// result = scale * base + step * slope, keeping base's fourth float. `result` may be `base`.
#include "threads.glsl"

layout(std430, binding = 0) readonly buffer Base { vec4 base[]; };
layout(std430, binding = 1) readonly buffer Slope { vec4 slope[]; };
layout(std430, binding = 2) writeonly buffer Result { vec4 result[]; };
uniform uint count;
uniform float scale;
uniform float step_length;
uniform bool wrap;

void main() {
  uint i = thread_index();
  if (i >= count) return;
  vec4 start = base[i];
  vec3 sum = scale * start.xyz + step_length * slope[i].xyz;
  if (wrap) {
    sum -= floor(sum + 0.5);
    sum += vec3(lessThan(sum, vec3(-0.5))) - vec3(greaterThanEqual(sum, vec3(0.5)));
  }
  result[i] = vec4(sum, start.w);
}
