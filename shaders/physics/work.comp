// variants: STAGE=BETWEEN,ACTIVE,TOTAL
// The work of changing hosts and of drag, as in physics/work_meter.cpp. Along a straight path of duration h and shift d,
// the work per unit mass is the hosts' potential_change() at its midpoint, less drag d.d / h.
// BETWEEN takes every row's path from an earlier array, and ACTIVE the paths that end in this substep. Both add to each
// group's partial sum. TOTAL adds those up and clears them.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "compute/active_set.glsl"
#include "compute/partial_sums.glsl"
#include "physics/hosts.glsl"
#include "physics/work_layout.glsl.h"

// The bits of a float: a mass, or minus a massless particle's share in their mean.
layout(binding = kWorkWeightsSampler) uniform usamplerBuffer work_weights;
layout(binding = kEarlierBodiesSampler) uniform samplerBuffer earlier_bodies;
layout(binding = kWorkSumsImage, rgba32f) uniform restrict writeonly imageBuffer work_sums;
uniform float drag;
uniform float duration;

// Where a free host was, half of h before the end of the paths.
vec3 free_host_midway(int body, float h) {
  uint row = count + uint(body);
#if STAGE == ACTIVE
  return body_now(row).xyz - 0.5 * h * drift_of(row).xyz;
#else
  return 0.5 * (body_at(row).xyz + texelFetch(earlier_bodies, int(row)).xyz);
#endif
}

// `elapsed` is the time of the midpoint, from that of the hosts' formulas.
vec4 work_along(uint row, vec3 midpoint, vec3 shift, float h, float elapsed) {
  float weight = uintBitsToFloat(texelFetch(work_weights, int(row)).x);
  if (weight == 0.0 || h == 0.0) return vec4(0);
  float work = -drag * dot(shift, shift) / h;
  for (uint host = 0u; host < host_count; ++host) {
    Formula formula = formulas[host];
    vec3 velocity = hosts[host].velocity;
    float share = share_on_row(host, row);
    if (share == 0.0 || (formula.pattern_speed == 0.0 && formula.growth_rate == 0.0 && velocity == vec3(0))) continue;
    vec3 centre = hosts[host].body >= 0 ? free_host_midway(hosts[host].body, h) : centre_after(host, elapsed);
    work += share * potential_change(formula, midpoint - centre, softening_in(host, row), velocity, elapsed, h);
  }
  return work * vec4(max(weight, 0.0), max(-weight, 0.0), 0, 0);
}

void main() {
#if STAGE == TOTAL
  Sum total = sum_of_parts(0u);
  for (uint k = gl_LocalInvocationIndex; k < part_count; k += GROUP_SIZE) parts[k] = ZERO_SUM;
  if (gl_LocalInvocationIndex == 0u) imageStore(work_sums, 0, vec4(total.high.xy, total.low.xy));
#else
  uint entries = STAGE == ACTIVE ? clock.due.w : count + free_count;
  if (group_index() * GROUP_SIZE >= entries) return;
  Sum sum = ZERO_SUM;
  for (uint k = thread_index(); k < entries; k += part_count * GROUP_SIZE) {
#if STAGE == ACTIVE
    uint row = active_row(k);
    if (row == kNoRow) continue;
    vec4 drift = drift_of(row);
    float h = time_since(drift.w);
    vec3 midpoint = start_of(row).xyz + 0.5 * h * drift.xyz;
    sum = plus(sum, work_along(row, midpoint, h * drift.xyz, h, clock.duration * drift.w + 0.5 * h));
#else
    vec3 end = body_at(k).xyz;
    vec3 shift = end - texelFetch(earlier_bodies, int(k)).xyz;
    if (periodic) shift -= round(shift);
    sum = plus(sum, work_along(k, end - 0.5 * shift, shift, duration, 0.0));
#endif
  }
  sum = group_sum(sum);
  if (gl_LocalInvocationIndex == 0u) parts[group_index()] = plus(parts[group_index()], sum);
#endif
}
