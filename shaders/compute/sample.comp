// Gathers the listed records of an array, to be read back.
#include "compute/threads.glsl"
#include "compute/particles.glsl"

layout(std430, binding = kIndicesBuffer) restrict readonly buffer Indices { uint indices[]; };
layout(std430, binding = kPickedBuffer) restrict writeonly buffer Picked { vec4 picked[]; };

void main() {
  if (thread_index() < count) picked[thread_index()] = body_at(indices[thread_index()]);
}
