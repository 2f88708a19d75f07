// Picks some records of an array, to be read back.
#include "threads.glsl"
#include "particles.glsl"

layout(std430, binding = 2) restrict readonly buffer Indices { uint indices[]; };
layout(std430, binding = 3) restrict writeonly buffer Picked { vec4 picked[]; };

void main() {
  if (thread_index() < count) picked[thread_index()] = body_at(indices[thread_index()]);
}
