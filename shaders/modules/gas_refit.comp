// variants: PERIODIC=0,1 STAGE=LEAVES,PARENTS
// Fits one box of the gas's tree in each work group: those that are queued, or the whole level. A leaf first copies its
// particles' paths from the leapfrog's arrays, where neighbours lie far apart.
#include "modules/gpu/device_layout.glsl.h"
#define THREADS kBoxWidth
#include "modules/gas_prediction.glsl"
#include "modules/gas_queues.glsl"

uniform int level;
uniform bool fits_all;

const float FAR = 1e30;
const GasBox EMPTY = GasBox(vec3(FAR), 0.0, vec3(-FAR), 0u, vec3(FAR), 2.0, vec3(-FAR), 0u);

shared GasBox children[THREADS];

GasBox child_at(uint index) {
#if STAGE == LEAVES
  GasParticle particle = particle_at(index);
  Path path = Path(vec4(0), vec4(0), vec4(0));
  if (particle.mass > 0.0) {
    vec4 drift = drift_of(particle.row);
    path = Path(vec4(start_of(particle.row).xyz, drift.w), drift, gravity_of(particle.row));
#if PERIODIC
    // A particle that has left the periodic box stays beside the others of its leaf.
    if (!fits_all) path.start.xyz += round(path_at(kStartPlane, index).xyz - path.start.xyz);
#endif
    float last_support = predicted_support(parameters(), particle.support, particle.divergence, 2.0 * half_step_of(path));
    path.velocity.w = max(particle.support, last_support);
  }
  imageStore(paths, texel_of(kStartPlane, index), path.start);
  imageStore(paths, texel_of(kVelocityPlane, index), path.velocity);
  imageStore(paths, texel_of(kGravityPlane, index), path.gravity);
  if (!is_gas(path)) return EMPTY;
  vec3 position = position_on(path.start, path.velocity);
  return GasBox(position, 0.0, position, floatBitsToUint(path.velocity.w), path.velocity.xyz, path.gravity.w, path.velocity.xyz, 0u);
#else
  if (index >= boxes_in(level - 1)) return EMPTY;
  GasBox box = box_at(first_box_of(level - 1) + index);
  return is_empty(box) ? EMPTY : box;
#endif
}

GasBox joined(GasBox a, GasBox b) {
  return GasBox(min(a.low, b.low), clock.now, max(a.high, b.high), max(a.reach_bits, b.reach_bits), min(a.least_velocity, b.least_velocity),
                min(a.first_end, b.first_end), max(a.most_velocity, b.most_velocity), 0u);
}

void main() {
  if (fits_all ? group_index() >= boxes_in(level) : is_past_queue(kChangedBoxes + level)) return;
  uint index = fits_all ? group_index() : entries[first_box_of(level) + group_index()];
  uint lane = gl_LocalInvocationIndex;
  children[lane] = child_at(index * WIDTH + lane);
  for (uint stride = WIDTH / 2u; stride > 0u; stride /= 2u) {
    SYNC_GROUP;
    if (lane < stride) children[lane] = joined(children[lane], children[lane + stride]);
  }
  if (lane != 0u) return;
  boxes[first_box_of(level) + index] = children[0];
  if (!fits_all && level < top_level()) queue_for_refit(level + 1, index / WIDTH);
}
