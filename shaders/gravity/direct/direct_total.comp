// (a, Phi)_i = the sum over runs of the partial results that direct.comp stored for particle i.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "gravity/direct/direct_layout.glsl.h"

layout(binding = kRunSumsImage, rgba32f) uniform restrict readonly imageBuffer sums;
uniform uint runs;

void main() {
  uint i = thread_index();
  if (i >= count) return;
  vec4 total = vec4(0);
  for (uint run = 0u; run < runs; ++run) total += imageLoad(sums, int(run * count + i));
  set_force(i, total);
}
