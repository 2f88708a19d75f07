#include "threads.glsl"

layout(std430, binding = 0) restrict readonly buffer Positions { vec4 positions[]; };
layout(std430, binding = 1) restrict readonly buffer Velocities { vec4 velocities[]; };
layout(std430, binding = 2) restrict writeonly buffer Verdict { uint failed; };
uniform uint count;

// By the bits, since a compiler may assume that floats are finite.
bool exceeds(vec3 value, float limit) {
  return any(greaterThan(floatBitsToUint(value) & 0x7FFFFFFFu, uvec3(floatBitsToUint(limit))));
}

void main() {
  uint i = thread_index();
  // A position's square must be finite too.
  if (i < count && (exceeds(positions[i].xyz, 1.8e19) || exceeds(velocities[i].xyz, 3.4e38))) failed = 1u;
}
