// A sum over particles takes two dispatches: `part_count` groups each store a partial sum, then any group adds those
// up. Several sums can be in progress at once, each identified by `number`.
#include "compute/group_sum.glsl"

layout(std430, binding = kPartsBuffer) restrict buffer Parts { Sum parts[]; };
uniform uint part_count;

void store_part(uint number, Sum term) {
  Sum sum = group_sum(term);
  if (gl_LocalInvocationIndex == 0u) parts[number * part_count + group_index()] = sum;
}

Sum sum_of_parts(uint number) {
  Sum sum = ZERO_SUM;
  for (uint k = gl_LocalInvocationIndex; k < part_count; k += GROUP_SIZE) sum = plus(sum, parts[number * part_count + k]);
  return group_sum(sum);
}
