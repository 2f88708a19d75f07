// One pair of the direct sum, as direct.comp states it.
#include "gravity/direct/direct_layout.glsl.h"
#include "gravity/force_law.glsl"

#if PERIODIC
// The smooth part of the law, which the Fourier sum supplies; gravity/ewald.h explains it.
uniform float smooth_force_factor[kEwaldTerms];
uniform float smooth_potential[kEwaldTerms];
uniform vec3 smooth_variable;  // core, scale, shift

vec2 smooth_part(float r2) {
  float t = smooth_variable.y * inversesqrt(r2 + smooth_variable.x) + smooth_variable.z;
  vec2 sum = vec2(0);
  for (int k = 0; k < kEwaldTerms; ++k) sum = sum * t + vec2(smooth_force_factor[k], smooth_potential[k]);
  return sum;
}
#endif

void add_pair(vec3 target, vec4 source, float softened, inout vec4 sum) {
  vec3 offset = source.xyz - target;
#if PERIODIC
  offset -= round(offset);
#endif
#if NEWTONIAN
  float inverse = inversesqrt(offset.x * offset.x + (offset.y * offset.y + (offset.z * offset.z + softened)));
  float depth = source.w * inverse;
  vec2 law = vec2(depth * (inverse * inverse), -depth);
#else
  vec2 law = source.w * force_law(dot(offset, offset) + (softened - softening2));
#endif
#if PERIODIC
  law -= source.w * smooth_part(dot(offset, offset));
#endif
  sum += vec4(offset * law.x, law.y);
}
