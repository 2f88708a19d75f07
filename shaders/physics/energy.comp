// variants: STAGE=PARTS,TOTAL
// EnergySums, of core/device_array.h. With Phi the particles' own potential, they are the sums over particles of
//   m v.v / 2,   m Phi,   m^2 Phi,   m (Phi_halos + Phi_analytic - field.x).
// PARTS leaves each group's, and TOTAL puts their total in the first.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "compute/partial_sums.glsl"
#include "physics/halos.glsl"
#include "physics/analytic.glsl"

layout(binding = kVelocitiesImage, rgba32f) uniform restrict readonly imageBuffer velocities;

void main() {
#if STAGE == PARTS
  Sum sum = NOTHING;
  for (uint i = thread_index(); i < count; i += part_count * GROUP_SIZE) {
    vec4 body = body_at(i);
    vec3 velocity = imageLoad(velocities, int(i)).xyz;
    float potential = force_at(i).w;
    float outside = analytic_field(body.xyz, i).w - dot(field, body.xyz);
    for (uint halo = 0u; halo < halo_count; ++halo) outside += field_of_halo(halo, body_at(count + halo).xyz, body.xyz).w;
    sum = plus(sum, body.w * vec4(0.5 * dot(velocity, velocity), potential, body.w * potential, outside));
  }
  store_part(0u, sum);
#else
  Sum total = sum_of_parts(0u);
  if (gl_LocalInvocationIndex == 0u) parts[0] = total;
#endif
}
