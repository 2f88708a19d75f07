// variants: STAGE=SPHERE,BODIES
// Applies friction's kicks in place, and sums their work, m (v' - v).(v' + v) / 2.
//   SPHERE   kicks a galaxy's particles within a sphere, and sums their mass
//   BODIES   in one group, kicks single bodies, such as the host that takes the opposite momentum
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "compute/partial_sums.glsl"
#include "modules/friction/kick_layout.glsl.h"

layout(binding = kVelocitiesImage, rgba32f) uniform restrict coherent imageBuffer velocities;
layout(binding = kGalaxyRowsImage, r32ui) uniform restrict readonly uimageBuffer galaxy_rows;
layout(binding = kFrictionWorkImage, rgba32f) uniform restrict writeonly imageBuffer total_work;
layout(std430, binding = kBodyKicksBuffer) restrict readonly buffer Kicks { BodyKick kicks[]; };
uniform int sphere;
uniform vec3 centre;
uniform float radius;
uniform vec3 change;

// Returns the work and the mass.
vec4 kick(uint row, vec3 by) {
  vec4 before = imageLoad(velocities, int(row));
  precise vec3 after = before.xyz + by;
  precise vec3 gained = after - before.xyz;
  imageStore(velocities, int(row), vec4(after, before.w));
  return body_at(row).w * vec4(0.5 * dot(gained, after + before.xyz), 1, 0, 0);
}

void main() {
  Sum sum = ZERO_SUM;
#if STAGE == SPHERE
  for (uint k = thread_index(); k < count; k += part_count * GROUP_SIZE) {
    uint row = imageLoad(galaxy_rows, int(k)).x;
    if (distance(body_at(row).xyz, centre) <= radius) sum = plus(sum, kick(row, change));
  }
  store_part(uint(sphere), sum);
#else
  // A row may have several kicks, so one thread gives them all. Each sphere has exactly one host that recoils.
  for (uint k = 0u; k < count; ++k) {
    vec4 reached = vec4(0, 1, 0, 0);
    if (kicks[k].sphere >= 0) reached = rounded(sum_of_parts(uint(kicks[k].sphere)));
    if (gl_LocalInvocationIndex == 0u) sum = plus(plus(sum, reached), kick(kicks[k].row, reached.y * kicks[k].change.xyz));
    memoryBarrierImage();
  }
  if (gl_LocalInvocationIndex == 0u) imageStore(total_work, 0, rounded(sum));
#endif
}
