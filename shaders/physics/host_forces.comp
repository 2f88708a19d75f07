// variants: STAGE=ACCELERATE,REACT FREE=TABLES,ANY
// ACCELERATE adds each host's acceleration a_h to every other body. REACT then gives each free host, of mass M,
// the reaction, so that momentum is conserved:   a = -sum_i m_i a_h(x_i) / M.
// Each of two free hosts acts on the other, with the weight that share_of_mutual_force() gives.
// FREE=TABLES leaves out the other formulas when every free host is a radial table, as a rigid halo is.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "compute/partial_sums.glsl"
#include "physics/hosts.glsl"

vec3 acceleration_by_free_host(uint host, vec3 position, uint row) {
#if FREE == TABLES
  return radial_table(formulas[host], offset_from_host(host, position)).xyz;
#else
  return field_of_host(host, position, row).xyz;
#endif
}

void main() {
#if STAGE == ACCELERATE
  // Each free host takes one pass over the bodies, to sum its reaction. The first pass also adds the fixed hosts.
  for (uint host = 0u; host < max(free_count, 1u); ++host) {
    vec3 exerted = vec3(0);
    for (uint i = thread_index(); i < count + free_count; i += part_count * GROUP_SIZE) {
      vec4 body = body_at(i);
      vec4 force = i < count || host > 0u ? force_at(i) : vec4(0);
      for (uint k = free_count; host == 0u && k < host_count; ++k)
        force.xyz += field_at(k, body.xyz - hosts[k].centre_and_mass.xyz, i).xyz;
      if (host < free_count && i != count + host) {
        float share = i < count ? 1.0 : share_of_mutual_force(hosts[host].compactness, hosts[i - count].compactness);
        vec3 acceleration = share * acceleration_by_free_host(host, body.xyz, i);
        force.xyz += acceleration;
        exerted += acceleration * body.w;
      }
      set_force(i, force);
    }
    store_part(host, Sum(vec4(exerted, 0), vec4(0)));
  }
#else
  uint host = group_index();
  vec4 exerted = rounded(sum_of_parts(host));
  float mass = hosts[host].centre_and_mass.w;
  if (gl_LocalInvocationIndex == 0u && mass > 0.0) set_force(count + host, force_at(count + host) - exerted / mass);
#endif
}
