// variants: STAGE=ACCELERATE,REACT
// ACCELERATE adds the fixed fields and each rigid halo's acceleration a_h to everything. REACT then gives each
// halo, of mass M, the reaction, so that momentum is conserved:   a = -sum_i m_i a_h(x_i) / M.
// Two halos meet twice, each as the other's particle, and each meeting counts as share_of_mutual_pull() says.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "compute/partial_sums.glsl"
#include "physics/halos.glsl"
#include "physics/analytic.glsl"

float share_of_mutual_pull(uint halo, uint other) {
  const float ALIKE = 1.001;
  vec2 both = vec2(halos[halo].compactness, halos[other].compactness);
  return both.x * ALIKE < both.y ? 1.0 : (both.y * ALIKE < both.x ? 0.0 : 0.5);
}

void main() {
#if STAGE == ACCELERATE
  for (uint halo = 0u; halo < max(halo_count, 1u); ++halo) {
    vec3 centre = halo < halo_count ? body_at(count + halo).xyz : vec3(0);
    vec3 total = vec3(0);
    for (uint i = thread_index(); i < count + halo_count; i += part_count * GROUP_SIZE) {
      vec4 force = i < count || halo > 0u ? force_at(i) : vec4(0);
      if (halo == 0u) force.xyz += field + analytic_field(body_at(i).xyz, i).xyz;
      if (halo < halo_count) {
        vec4 body = body_at(i);
        vec3 pull = field_of_halo(halo, centre, body.xyz).xyz * (i < count ? 1.0 : share_of_mutual_pull(halo, i - count));
        force.xyz += pull;
        total += pull * body.w;
      }
      set_force(i, force);
    }
    store_part(halo, Sum(vec4(total, 0), vec4(0)));
  }
#else
  uint halo = group_index();
  vec4 total = rounded(sum_of_parts(halo));
  if (gl_LocalInvocationIndex == 0u && halos[halo].mass > 0.0)
    set_force(count + halo, force_at(count + halo) - total / halos[halo].mass);
#endif
}
