// variants: STAGE=SUM,SCAN
// The exclusive prefix sum x_k = sum_(j<k) x_j, with a block of terms for each group. SUM stores each block's total.
// Once those have been scanned in turn, SCAN finishes each block in place.
#include "compute/group_scan.glsl"
#include "compute/gl/sort_layout.glsl.h"

layout(binding = kTermsImage, r32ui) uniform uimageBuffer terms;
layout(binding = kTotalsImage, r32ui) uniform uimageBuffer totals;
uniform uint count;

void main() {
  const uint ITEMS = uint(kItemsPerThread);
  if (group_index() * GROUP_SIZE * ITEMS >= count) return;
  uint first = thread_index() * ITEMS;
  uint own[kItemsPerThread];
  uint total = 0u;
  for (uint k = 0u; k < ITEMS; ++k) {
    own[k] = first + k < count ? imageLoad(terms, int(first + k)).x : 0u;
    total += own[k];
  }
  uint next = sum_before(total);
#if STAGE == SUM
  if (gl_LocalInvocationIndex + 1u == GROUP_SIZE) imageStore(totals, int(group_index()), uvec4(next + total));
#else
  if (group_index() > 0u) next += imageLoad(totals, int(group_index())).x;
  for (uint k = 0u; k < ITEMS; ++k) {
    if (first + k < count) imageStore(terms, int(first + k), uvec4(next));
    next += own[k];
  }
#endif
}
