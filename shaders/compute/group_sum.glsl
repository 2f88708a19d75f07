// Compensated summation in pairs of floats, accurate to about 14 digits, since many GPUs only emulate float64. Knuth's
// two-sum gives the exact rounding error of s = a + b:   e = (a - (s - b')) + (b - b'),   b' = s - a.
#include "compute/gl/array_layout.glsl.h"
#include "compute/threads.glsl"

const Sum ZERO_SUM = Sum(vec4(0), vec4(0));

Sum plus(Sum a, Sum b) {
  precise vec4 high = a.high + b.high;
  precise vec4 from_b = high - a.high;
  precise vec4 low = ((a.high - (high - from_b)) + (b.high - from_b)) + (a.low + b.low);
  return Sum(high, low);
}

Sum plus(Sum a, vec4 term) { return plus(a, Sum(term, vec4(0))); }

vec4 rounded(Sum sum) {
  precise vec4 whole = sum.high + sum.low;
  return whole;
}

shared Sum group_terms[GROUP_SIZE];

// Every thread of the group calls this, and gets the sum.
Sum group_sum(Sum term) {
  uint tid = gl_LocalInvocationIndex;
  SYNC_GROUP;
  group_terms[tid] = term;
  for (uint stride = GROUP_SIZE / 2u; stride > 0u; stride /= 2u) {
    SYNC_GROUP;
    if (tid < stride) group_terms[tid] = plus(group_terms[tid], group_terms[tid + stride]);
  }
  SYNC_GROUP;
  return group_terms[0];
}
