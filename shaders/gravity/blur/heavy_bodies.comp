// variants: STAGE=ACCELERATE,REACT
// Blur's heavy bodies, summed exactly. With f(d) = d (d.d + softening^2)^-(P+1)/2, and h a heavy body:
//   ACCELERATE   a_i += m_h f(x_h - x_i)
//   REACT        a_h = -sum_i m_i f(x_h - x_i)
// In a periodic box f includes the far images.
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "compute/partial_sums.glsl"
#include "gravity/far_images.glsl"
#include "gravity/force_law.glsl"

layout(std430, binding = kHeavyBodiesBuffer) restrict readonly buffer Heavy { uint heavy_bodies[]; };
uniform uint number;  // of the heavy body that ACCELERATE takes
uniform bool periodic;
// The bits of each body's softening^2 / 2, which the force law then leaves out.
layout(binding = kHalfSoftening2Sampler) uniform usamplerBuffer half_softening2;
uniform bool has_softenings;

float own_softening2(uint i) { return has_softenings ? uintBitsToFloat(texelFetch(half_softening2, int(i)).x) : 0.0; }

void main() {
#if STAGE == ACCELERATE
  uint heavy = heavy_bodies[number];
  vec4 source = body_at(heavy);
  Sum reaction = ZERO_SUM;
  for (uint i = thread_index(); i < count; i += part_count * GROUP_SIZE) {
    vec4 body = body_at(i);
    vec3 offset = source.xyz - body.xyz;
    if (periodic) offset -= round(offset);
    vec2 law = force_law(dot(offset, offset) + own_softening2(heavy) + own_softening2(i));
    vec4 pair = i == heavy ? vec4(0) : vec4(offset * law.x, law.y);
    if (periodic) pair += far_images(offset);
    set_force(i, force_at(i) + source.w * pair);
    reaction = plus(reaction, body.w * pair * vec4(-1, -1, -1, 1));
  }
  store_part(number, reaction);
#else
  vec4 total = rounded(sum_of_parts(group_index()));
  if (gl_LocalInvocationIndex == 0u) set_force(heavy_bodies[group_index()], total);
#endif
}
