// Adds up what direct.comp has left for each particle.
#include "threads.glsl"
#include "particles.glsl"

layout(binding = 2, rgba32f) uniform restrict readonly imageBuffer sums;
uniform uint runs;

void main() {
  uint i = thread_index();
  if (i >= count) return;
  vec4 total = vec4(0);
  for (uint run = 0u; run < runs; ++run) total += imageLoad(sums, int(run * count + i));
  set_force(i, total);
}
