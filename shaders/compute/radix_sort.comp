// variants: STAGE=COUNT,SCATTER
// One pass of a radix sort, with a block of keys for each group. COUNT stores how often each digit occurs in each block,
// ordered by digit and then by block. After a prefix sum of those, SCATTER moves each key to
//   the start for its digit and block + the number of earlier keys in the block with the same digit.
#include "compute/threads.glsl"
#include "compute/gl/sort_layout.glsl.h"

layout(binding = kCountsImage, r32ui) uniform restrict uimageBuffer counts;
layout(binding = kKeysImage, r32ui) uniform restrict readonly uimageBuffer keys;
uniform uint count;
uniform uint blocks;
uniform int shift;

const uint ITEMS = uint(kItemsPerThread);
shared uint tally[GROUP_SIZE];  // by digit

uint digit_of(uint key) { return key >> shift & (GROUP_SIZE - 1u); }
uint item_in(uint turn) { return (group_index() * ITEMS + turn) * GROUP_SIZE + gl_LocalInvocationIndex; }

#if STAGE == COUNT

void main() {
  uint tid = gl_LocalInvocationIndex;
  if (group_index() >= blocks) return;
  tally[tid] = 0u;
  SYNC_GROUP;
  for (uint turn = 0u; turn < ITEMS; ++turn) {
    if (item_in(turn) < count) atomicAdd(tally[digit_of(imageLoad(keys, int(item_in(turn))).x)], 1u);
  }
  SYNC_GROUP;
  imageStore(counts, int(tid * blocks + group_index()), uvec4(tally[tid]));
}

#else

layout(binding = kValuesImage, r32ui) uniform restrict readonly uimageBuffer values;
layout(binding = kSortedKeysImage, r32ui) uniform restrict writeonly uimageBuffer sorted_keys;
layout(binding = kSortedValuesImage, r32ui) uniform restrict writeonly uimageBuffer sorted_values;

// For each digit, a bit for each thread that holds it.
const uint WORDS = GROUP_SIZE / 32u;
shared uint holders[WORDS * GROUP_SIZE];

void main() {
  uint tid = gl_LocalInvocationIndex;
  if (group_index() >= blocks) return;
  uint next = imageLoad(counts, int(tid * blocks + group_index())).x;
  for (uint turn = 0u; turn < ITEMS; ++turn) {
    for (uint word = 0u; word < WORDS; ++word) holders[word * GROUP_SIZE + tid] = 0u;
    tally[tid] = next;
    SYNC_GROUP;
    uint item = item_in(turn);
    uint key = imageLoad(keys, int(min(item, count - 1u))).x;
    uint digit = digit_of(key);
    uint own_bit = 1u << (tid % 32u);
    if (item < count) atomicOr(holders[tid / 32u * GROUP_SIZE + digit], own_bit);
    SYNC_GROUP;
    uint place = tally[digit];
    for (uint word = 0u; word < WORDS; ++word) {
      uint earlier = word < tid / 32u ? ~0u : (word == tid / 32u ? own_bit - 1u : 0u);
      place += uint(bitCount(holders[word * GROUP_SIZE + digit] & earlier));
      next += uint(bitCount(holders[word * GROUP_SIZE + tid]));
    }
    if (item < count) {
      imageStore(sorted_keys, int(place), uvec4(key));
      imageStore(sorted_values, int(place), imageLoad(values, int(item)));
    }
    SYNC_GROUP;
  }
}

#endif
