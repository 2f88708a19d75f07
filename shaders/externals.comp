// variants: STAGE=0,1,2
// 0 adds the uniform field and starts the halos' own accelerations; then, for each rigid halo, 1 pulls on
// everything and 2 gives the halo the reaction.
#include "threads.glsl"
#include "particles.glsl"
#include "partial_sums.glsl"

const int INTERVALS = 1024;  // as RigidHalo::kIntervals
layout(std430, binding = 3) restrict readonly buffer Table { float pulls[]; };
uniform uint records;  // particles, then halos
uniform vec3 field;
uniform uint halo;  // its record
uniform float halo_scale;
uniform float halo_mass;
uniform bool periodic;

vec3 pull_of_halo(vec3 position) {
  vec3 offset = bodies[halo].xyz - position;
  if (periodic) offset -= round(offset);
  float r = length(offset);
  float place = r / (r + halo_scale) * float(INTERVALS);
  int index = clamp(int(place), 0, INTERVALS - 1);
  return r > 0.0 ? offset * (mix(pulls[index], pulls[index + 1], place - float(index)) / r) : vec3(0);
}

void main() {
#if STAGE == 0
  uint i = thread_index();
  if (i < records) forces[i] = (i < count ? forces[i] : vec4(0)) + vec4(field, 0);
#elif STAGE == 1
  vec3 total = vec3(0);
  for (uint i = thread_index(); i < records; i += part_count * GROUP_SIZE) {
    vec3 pull = pull_of_halo(bodies[i].xyz) * (i < count ? 1.0 : 0.5);
    forces[i].xyz += pull;
    total += pull * bodies[i].w;
  }
  store_part(dvec4(total, 0));
#else
  vec3 total = vec3(sum_of_parts());
  if (gl_LocalInvocationIndex == 0u && halo_mass > 0.0) forces[halo].xyz -= total / halo_mass;
#endif
}
