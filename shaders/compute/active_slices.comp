// Writes the group counts of each slice of the active list: once plain, and once repeated in layers.
#include "compute/threads.glsl"
#include "compute/active_set.glsl"

layout(std430, binding = kSlicesBuffer) restrict writeonly buffer Slices { uvec4 commands[]; };
uniform uint slices;
uniform uint per_slice;
uniform uint per_group;
uniform uint layers;

void main() {
  uint slice = thread_index();
  if (slice >= slices) return;
  uint entries = min(clock.due.w - min(slice * per_slice, clock.due.w), per_slice);
  uint groups = (entries + per_group - 1u) / per_group;
  commands[2u * slice] = uvec4(groups, 1, 1, 0);
  commands[2u * slice + 1u] = uvec4(groups, layers, 1, 0);
}
