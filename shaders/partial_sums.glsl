// A sum over particles takes two dispatches: up to GROUP_SIZE groups each leave a part, then any group adds them.
#include "group_sum.glsl"

layout(std430, binding = 2) restrict buffer Parts { dvec4 parts[]; };
uniform uint part_count;

void store_part(dvec4 term) {
  dvec4 sum = group_sum(term);
  if (gl_LocalInvocationIndex == 0u) parts[group_index()] = sum;
}

dvec4 sum_of_parts() {
  return group_sum(gl_LocalInvocationIndex < part_count ? parts[gl_LocalInvocationIndex] : dvec4(0));
}
