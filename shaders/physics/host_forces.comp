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

void main() {
#if STAGE == ACCELERATE
  // Each free host takes one dispatch, to sum its reaction. The first also adds the hosts that have no body.
  uint host = free_host;
  vec3 exerted = vec3(0);
  for (uint visit = thread_index(); visit < ROWS_TO_VISIT; visit += gl_NumWorkGroups.x * GROUP_SIZE) {
    uint i = ROW_AT(visit);
    if (i >= count + free_count) continue;  // a gap in the active list
    vec4 body = body_at(i);
    vec4 force = i < count || host > 0u ? force_at(i) : vec4(0);
#if FREE == TABLES
    for (uint k = free_count; host == 0u && k < host_count; ++k)
      force.xyz += field_after(k, body.xyz - centre_after(k, ELAPSED), i, ELAPSED).xyz;
    vec3 by_free_host = vec3(0);
    if (host < free_count && i != count + host)
      by_free_host = share_on_row(host, i) * radial_table(formulas[host], offset_from_host(host, body.xyz)).xyz;
#else
    vec3 by_free_host = vec3(0);
    for (uint k = 0u; k < host_count; ++k) {
      bool has_body = hosts[k].body >= 0;
      float share = share_on_row(k, i);
      if (share == 0.0 || (has_body ? uint(hosts[k].body) : 0u) != host) continue;
      vec3 offset = has_body ? offset_from_host(k, body.xyz) : body.xyz - centre_after(k, ELAPSED);
      vec3 acceleration = share * field_after(k, offset, i, ELAPSED).xyz;
      if (has_body) by_free_host += acceleration;
      else force.xyz += acceleration;
    }
#endif
    force.xyz += by_free_host;
    exerted += by_free_host * body.w;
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
