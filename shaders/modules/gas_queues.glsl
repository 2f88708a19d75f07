// The lists from which a short step's passes are dispatched, so that the host need not know their lengths.
#include "modules/gas_tree.glsl"

layout(std430, binding = kGasWorkBuffer) restrict buffer Work {
  GasWork work;
  uint entries[];
};

void dispatch_at_least(int queue, uint groups) {
  atomicMax(work.queues[queue].groups[0], min(groups, uint(kGroupsPerRow)));
  atomicMax(work.queues[queue].groups[1], (groups - 1u) / uint(kGroupsPerRow) + 1u);
}

// Returns the first of `count` new places in a queue.
uint extend_queue(int queue, uint count) {
  uint first = atomicAdd(work.queues[queue].count, count);
  dispatch_at_least(queue, first + count);
  return first;
}

bool is_past_queue(int queue) { return group_index() >= work.queues[queue].count; }

uint first_active_entry() { return first_box_of(kMaxBoxLevels); }

void queue_for_refit(int level, uint index) {
  uint first = first_box_of(level);
  if (atomicExchange(boxes[first + index].is_queued, 1u) == 0u) entries[first + extend_queue(kChangedBoxes + level, 1u)] = index;
}
