// variants: STAGE=RESET,FIND
// Empties the queues, and then lists the leaves in which a step ends now. Each thread looks at the box above kBoxWidth
// leaves first, so a short step reads one word for each 1,024 particles.
#define PERIODIC 0
#include "compute/active_set.glsl"
#include "modules/gas_queues.glsl"

#if STAGE == RESET

void main() {
  if (thread_index() < uint(kQueueCount)) work.queues[thread_index()] = GasQueue(uint[3](0u, 0u, 1u), 0u);
}

#else

uniform uint slice_leaves;  // at least WIDTH, and at most one row of groups

void main() {
  uint first_leaf = thread_index() * WIDTH;
  if (first_leaf >= boxes_in(0)) return;
  if (top_level() > 0 && boxes[first_box_of(1) + thread_index()].first_end != clock.now) return;
  uint due = 0u;
  for (uint k = 0u; k < min(WIDTH, boxes_in(0) - first_leaf); ++k) due |= uint(boxes[first_leaf + k].first_end == clock.now) << k;
  if (due == 0u) return;
  uint first = extend_queue(kActiveLeaves, uint(bitCount(due))), last = first + uint(bitCount(due)) - 1u;
  dispatch_at_least(kFirstSlice + int(last / slice_leaves), last % slice_leaves + 1u);
  if (first / slice_leaves != last / slice_leaves) dispatch_at_least(kFirstSlice + int(first / slice_leaves), slice_leaves);
  uint active_entry = first_active_entry() + first;
  uint changed_entry = extend_queue(kChangedBoxes, uint(bitCount(due)));
  for (; due != 0u; due &= due - 1u) {
    uint leaf = first_leaf + uint(findLSB(due));
    entries[active_entry++] = leaf;
    entries[changed_entry++] = leaf;
    boxes[leaf].is_queued = 1u;
  }
}

#endif
