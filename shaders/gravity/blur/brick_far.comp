// variants: DIM=2,3
// Each group computes the field at one node n of the root, from all the blurs wider than level 0's. This is the top
// level of multilevel summation (Hardy et al. 2016), with K from pyramid::Plan::far_kernel:
//   field_n = sum_m K(n - m) mass_m.
#include "compute/threads.glsl"
#include "compute/group_sum.glsl"
#include "gravity/blur/bricks.glsl"

layout(std430, binding = kFarKernelBuffer) restrict readonly buffer Kernel { vec4 far_kernel[]; };

void main() {
  ivec3 target = node_at(int(group_index()), SIDE) + ivec3(SIDE - 1, SIDE - 1, DIM == 3 ? SIDE - 1 : 0);
  vec4 sum = vec4(0);
  for (int source = int(gl_LocalInvocationIndex); source < NODES; source += THREADS) {
    float mass = 0.0;
    for (int image = 0; image < weights[0].image_count; ++image)
      mass += weights[0].images[image].far_blurs * masses[(bricks[0].tile + uint(image)) * uint(NODES) + uint(source)];
    sum += mass * far_kernel[index_of(target - node_at(source, SIDE), 2 * SIDE - 1)];
  }
  vec4 total = rounded(group_sum(Sum(sum, vec4(0))));
  if (gl_LocalInvocationIndex == 0u) imageStore(fields, int(group_index()), total);
}
