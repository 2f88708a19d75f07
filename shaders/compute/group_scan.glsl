// The prefix sum of Hillis and Steele (1986), over a group's threads.
#include "compute/threads.glsl"

shared uint running[2u * GROUP_SIZE];

// Returns the sum of the earlier threads' terms. Every thread of the group calls this, once.
uint sum_before(uint term) {
  uint tid = gl_LocalInvocationIndex;
  uint sum = term;
  uint side = 0u;
  for (uint stride = 1u; stride < GROUP_SIZE; stride *= 2u, side = GROUP_SIZE - side) {
    running[side + tid] = sum;
    SYNC_GROUP;
    if (tid >= stride) sum += running[side + tid - stride];
  }
  return sum - term;
}
