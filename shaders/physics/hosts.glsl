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

vec3 offset_from_host(uint host, vec3 position) {
  vec3 offset = position - (host < free_count ? body_at(count + host) : hosts[host].centre_and_mass).xyz;
  return periodic && host < free_count ? offset - round(offset) : offset;
}

// The acceleration and the potential for the body in that row, `elapsed` after the time of the uploaded formulas. The
// softenings are only uploaded if they are read here.
vec4 field_after(uint host, vec3 offset, uint row, float elapsed) {
  Formula formula = formulas[host];
  return evaluate(formula, offset, formula.kind >= kFirstPotential ? body_softenings[row] : 0.0, elapsed);
}

vec4 field_at(uint host, vec3 offset, uint row) { return field_after(host, offset, row, 0.0); }

vec4 field_of_host(uint host, vec3 position, uint row) { return field_at(host, offset_from_host(host, position), row); }
