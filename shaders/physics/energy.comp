// variants: STAGE=PARTS,TOTAL
// EnergySums, of particles/device_array.h. With Phi the particles' own potential, they are the sums over particles of
//   m v.v / 2,   m Phi,   m^2 Phi,   m Phi_hosts.
// PARTS stores the sums of each work group, and TOTAL adds them up into the first.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "compute/partial_sums.glsl"
#include "physics/hosts.glsl"

layout(binding = kVelocitiesImage, rgba32f) uniform restrict readonly imageBuffer velocities;

void main() {
#if STAGE == PARTS
  Sum sum = ZERO_SUM;
  for (uint i = thread_index(); i < count; i += part_count * GROUP_SIZE) {
    vec4 body = body_at(i);
    vec3 velocity = imageLoad(velocities, int(i)).xyz;
    float potential = force_at(i).w;
    float of_hosts = 0.0;
    for (uint host = 0u; host < host_count; ++host) of_hosts += field_of_host(host, body.xyz, i).w;
    sum = plus(sum, body.w * vec4(0.5 * dot(velocity, velocity), potential, body.w * potential, of_hosts));
  }
  store_part(0u, sum);
#else
  Sum total = sum_of_parts(0u);
  if (gl_LocalInvocationIndex == 0u) parts[0] = total;
#endif
}
