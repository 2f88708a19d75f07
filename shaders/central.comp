// variants: STAGE=0,1
// For one galaxy: 0 sums its mass and moment, and 1 pulls every particle to its centre of mass.
#include "threads.glsl"
#include "particles.glsl"
#include "partial_sums.glsl"
#include "force_law.glsl"

uniform uint galaxy_begin;
uniform uint galaxy_end;
uniform bool periodic;

dvec4 moment_of(uint i) { return dvec4(bodies[i].xyz, 1) * double(bodies[i].w); }

void main() {
  uint stride = part_count * GROUP_SIZE;
#if STAGE == 0
  dvec4 sum = dvec4(0);
  for (uint i = galaxy_begin + thread_index(); i < galaxy_end; i += stride) sum += moment_of(i);
  store_part(sum);
#else
  dvec4 whole = sum_of_parts();
  for (uint i = thread_index(); i < count; i += stride) {
    dvec4 source = i >= galaxy_begin && i < galaxy_end ? whole - moment_of(i) : whole;
    vec4 force = galaxy_begin == 0u ? vec4(0) : forces[i];
    if (source.w > 1e-12 * whole.w) {
      vec3 offset = vec3(source.xyz) / float(source.w) - bodies[i].xyz;
      if (periodic) offset -= round(offset);
      vec2 law = force_law(dot(offset, offset));
      force += float(source.w) * vec4(offset * law.x, law.y);
    }
    forces[i] = force;
  }
#endif
}
