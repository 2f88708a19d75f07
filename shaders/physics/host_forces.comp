// variants: STAGE=ACCELERATE,REACT FREE=TABLES,ANY ACTIVE=0,1
// ACCELERATE adds each host's acceleration a_h to every other body. REACT then gives each free host, of mass M,
// the reaction, so that momentum is conserved:   a = -sum_i m_i a_h(x_i) / M.
// Each of two free hosts acts on the other, with the weight that share_of_mutual_force() gives.
// FREE=TABLES leaves out the other formulas when every free host is a radial table, as a rigid halo is.
// ACTIVE serves only the active particles of a substep, unless a free host is among them and needs every reaction.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#if ACTIVE
#include "compute/active_set.glsl"
#define body_at body_now
#define VISITS_ALL (clock.free_host_is_due != 0u)
#define ROWS_TO_VISIT clock.for_hosts.w
#define ROW_AT(k) (VISITS_ALL ? (k) : active_row(k))
#define ELAPSED time_since(0.0)
#else
#define VISITS_ALL true
#define ROWS_TO_VISIT (count + free_count)
#define ROW_AT(k) (k)
#define ELAPSED 0.0
#endif
#include "compute/partial_sums.glsl"
#include "physics/hosts.glsl"

uniform uint free_host;

vec3 acceleration_by_free_host(uint host, vec3 position, uint row) {
#if FREE == TABLES
  return radial_table(formulas[host], offset_from_host(host, position)).xyz;
#else
  return field_of_host(host, position, row).xyz;
#endif
}

void main() {
#if STAGE == ACCELERATE
  // Each free host takes one dispatch, to sum its reaction. The first also adds the fixed hosts.
  uint host = free_host;
  vec3 exerted = vec3(0);
  for (uint visit = thread_index(); visit < ROWS_TO_VISIT; visit += gl_NumWorkGroups.x * GROUP_SIZE) {
    uint i = ROW_AT(visit);
    if (i >= count + free_count) continue;  // a gap in the active list
    vec4 body = body_at(i);
    vec4 force = i < count || host > 0u ? force_at(i) : vec4(0);
    for (uint k = free_count; host == 0u && k < host_count; ++k)
      force.xyz += field_after(k, body.xyz - hosts[k].centre_and_mass.xyz, i, ELAPSED).xyz;
    if (host < free_count && i != count + host) {
      float share = i < count ? 1.0 : share_of_mutual_force(hosts[host].compactness, hosts[i - count].compactness);
      vec3 acceleration = share * acceleration_by_free_host(host, body.xyz, i);
      force.xyz += acceleration;
      exerted += acceleration * body.w;
    }
    set_force(i, force);
  }
  if (VISITS_ALL) store_part(host, Sum(vec4(exerted, 0), vec4(0)));
#else
  if (!VISITS_ALL) return;
  uint host = group_index();
  vec4 exerted = rounded(sum_of_parts(host));
  float mass = hosts[host].centre_and_mass.w;
  if (gl_LocalInvocationIndex == 0u && mass > 0.0) set_force(count + host, force_at(count + host) - exerted / mass);
#endif
}
