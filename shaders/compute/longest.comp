// Finds the largest magnitude of the vectors at kBodiesImage.
#include "compute/threads.glsl"
#include "compute/particles.glsl"

layout(std430, binding = kMaxLengthBuffer) restrict buffer Found { MaxLength found; };
uniform uint serial;
shared uint in_group;

void main() {
  uint i = thread_index();
  if (i == 0u) found.serial = serial;
  if (gl_LocalInvocationIndex == 0u) in_group = 0u;
  SYNC_GROUP;
  if (i < count) atomicMax(in_group, floatBitsToUint(length(body_at(i).xyz)));
  SYNC_GROUP;
  if (gl_LocalInvocationIndex == 0u) atomicMax(found.length_bits, in_group);
}
