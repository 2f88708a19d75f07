// variants: STAGE=RESTART,ADVANCE
// RESTART begins an interval, with every row active. ADVANCE makes room on the stack for the rows that have just chosen
// their levels, and moves the clock to the next time at which a step ends. A short substep stays idle instead if the
// next one is large.
#define THREADS 1
#include "compute/threads.glsl"
#include "physics/wake.glsl"
#include "stepping/schedule.glsl"

layout(std430, binding = kClockBuffer) restrict buffer NextClock { StepClock next; };
uniform uint rows;
uniform uint free_hosts;
uniform float duration;
uniform vec2 first_flow;
uniform vec2 last_flow;
uniform uint stack_capacity;
uniform uint short_capacity;
uniform bool is_whole;
uniform uint serial;

uint rows_from(int level) { return schedule.first[kLevelCount] - schedule.first[level]; }

void set_clock(uint tick, int shallowest, uint opened, bool free_host_is_due) {
  schedule.status.tick = tick;
  schedule.shallowest = shallowest;
  for (int level = 0; level < kLevelCount; ++level) schedule.joining[level] = 0u;
  woken = uvec4(0);

  float now = fraction_of(tick);
  uvec4 for_hosts = list_of(free_host_is_due ? rows : rows_from(shallowest));
  vec2 flow = mix(first_flow, last_flow, now);
  next = StepClock(list_of(rows_from(shallowest)), list_of(opened), list_of(shallowest < kLevelCount ? rows : 0u),
                   uvec4(min(for_hosts.x, uint(kMostPartialSums)), 1, 1, for_hosts.w), now, duration, weight_at(now),
                   schedule.first[shallowest], flow.x, flow.y, rows, uint(free_host_is_due));
}

#if STAGE == RESTART

void main() {
  schedule.status = StepStatus(0u, 0u, 0u, 0u, 0, 0u, 0u, 0u, 0u, 0u);
  for (int level = 0; level <= kLevelCount; ++level) schedule.first[level] = level == 0 ? 0u : rows;
  diverged = 0u;
  set_clock(0u, 0, 0u, false);
}

#else

void main() {
  StepStatus status = schedule.status;
  uint opened = next.due.w + woken.w;
  for (int level = schedule.shallowest; level < kLevelCount; ++level)
    schedule.first[level + 1] = schedule.first[level] + schedule.joining[level];
  int deepest = 0;
  int crowded = 0;  // the deepest level whose substeps are large
  for (int level = 1; level < kLevelCount; ++level) {
    if (rows_from(level) > 0u) deepest = level;
    if (rows_from(level) > short_capacity) crowded = level;
  }
  status.serial = serial;
  status.deepest_level = max(status.deepest_level, deepest);
  status.diverged = diverged;
  if (max(rows_from(0), opened) > stack_capacity) status.overflowed = 1u;

  uint tick = next_end(status.tick, deepest);
  int shallowest = kDeepestLevel - findLSB(tick);
  bool is_large = shallowest <= crowded;
  bool is_idle = (is_large && !is_whole) || status.overflowed != 0u;
  status.is_idle = uint(is_idle);
  if (is_idle) {
    tick = status.tick;
    shallowest = kLevelCount;
  } else {
    status.run = is_large ? 0u : status.run + 1u;
    status.longest_run = max(status.longest_run, status.run);
  }
  status.run_ahead = (next_end(tick, crowded) - tick - 1u) >> (kDeepestLevel - deepest);
  schedule.status = status;

  bool free_host_is_due = false;
  for (uint row = rows - free_hosts; row < rows; ++row)
    free_host_is_due = free_host_is_due || gravity_of(row).w == fraction_of(tick);
  set_clock(tick, shallowest, opened, free_host_is_due);
}

#endif
