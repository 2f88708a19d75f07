// The hosts. The first `free_count` are free, and their records follow the particles' in the arrays.
#include "compute/phase.glsl"
#include "physics/hosts/host_layout.glsl.h"

layout(std430, binding = kHostsBuffer) restrict readonly buffer Hosts { HostRecord hosts[]; };
layout(std430, binding = kFormulasBuffer) restrict readonly buffer Formulas { Formula formulas[]; };
layout(std430, binding = kTablesBuffer) restrict readonly buffer Tables { vec2 tables[]; };
layout(std430, binding = kBodySofteningsBuffer) restrict readonly buffer BodySoftenings { float body_softenings[]; };
uniform uint host_count;
uniform uint free_count;
uniform bool periodic;

vec2 table_entry(int table, int index) { return tables[table + index]; }
vec2 cosine_and_sine(float angle) { return phase_of_turns(angle / TWO_PI); }

// For a host without a body, `elapsed` after the time of the uploaded formulas.
vec3 centre_after(uint host, float elapsed) { return hosts[host].centre_and_mass.xyz + hosts[host].velocity * elapsed; }

vec3 offset_from_host(uint host, vec3 position) {
  int body = hosts[host].body;
  vec3 offset = position - (body >= 0 ? body_at(count + uint(body)) : hosts[host].centre_and_mass).xyz;
  return periodic && body >= 0 ? offset - round(offset) : offset;
}

// The softenings are only uploaded if they are read here.
float softening_in(uint host, uint row) { return formulas[host].kind > kRadialTable ? body_softenings[row] : 0.0; }

// The weight with which a host's field acts on the body in that row, as Hosts::share_on_free_host().
float share_on_row(uint host, uint row) {
  int body = hosts[host].body;
  if (body < 0 || row < count) return 1.0;
  return row == count + uint(body) ? 0.0 : share_of_mutual_force(hosts[body].compactness, hosts[row - count].compactness);
}

// The acceleration and the potential for the body in that row, `elapsed` after the time of the uploaded formulas.
vec4 field_after(uint host, vec3 offset, uint row, float elapsed) {
  Formula formula = formulas[host];
  return evaluate(formula, offset, softening_in(host, row), elapsed);
}

vec4 field_of_host(uint host, vec3 position, uint row) {
  return field_after(host, offset_from_host(host, position), row, 0.0);
}
