// variants: DIM=2,3
// One group a node of the root: its field from all the blurs wider than level 0's.
#include "threads.glsl"
#include "group_sum.glsl"
#include "bricks.glsl"
#include "brick_tiles.glsl"

layout(std430, binding = 4) restrict readonly buffer Kernel { vec4 far_kernel[]; };

void main() {
  ivec3 target = node_at(int(group_index()), SIDE) + ivec3(SIDE - 1, SIDE - 1, DIM == 3 ? SIDE - 1 : 0);
  vec4 sum = vec4(0);
  for (int source = int(gl_LocalInvocationIndex); source < NODES; source += int(GROUP_SIZE)) {
    sum += masses[source] * far_kernel[index_of(target - node_at(source, SIDE), 2 * SIDE - 1)];
  }
  vec4 total = vec4(group_sum(dvec4(sum)));
  if (gl_LocalInvocationIndex == 0u) fields[group_index()] = total;
}
