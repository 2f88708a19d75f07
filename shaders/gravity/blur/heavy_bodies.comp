// variants: STAGE=ACCELERATE,REACT
// Blur's heavy bodies, summed exactly. With f(d) = d (d.d + softening^2)^-(P+1)/2, and h a heavy body:
//   ACCELERATE   a_i += m_h f(x_h - x_i)
//   REACT        a_h = -sum_i m_i f(x_h - x_i)
// In a periodic box f includes the far images, interpolated in EwaldTable (Hernquist, Bouchet and Suto 1991).
#include "compute/threads.glsl"
#include "compute/particles.glsl"
#include "compute/partial_sums.glsl"
#include "gravity/blur/gpu/heavy_bodies_layout.glsl.h"
#include "gravity/force_law.glsl"

layout(std430, binding = kHeavyBodiesBuffer) restrict readonly buffer Heavy { uint heavy_bodies[]; };
layout(std430, binding = kEwaldTableBuffer) restrict readonly buffer Table { vec4 ewald_table[]; };
uniform uint heavy_count;
uniform bool periodic;

vec4 far_images(vec3 offset) {
  const int SIDE = kEwaldTableIntervals + 1;
  vec3 coordinate = abs(offset) * float(2 * kEwaldTableIntervals);
  ivec3 low = clamp(ivec3(coordinate), 0, kEwaldTableIntervals - 1);
  vec4 sum = vec4(0);
  for (int corner = 0; corner < 8; ++corner) {
    ivec3 node = low + (ivec3(corner, corner >> 1, corner >> 2) & 1);
    vec3 weight = 1.0 - abs(coordinate - vec3(node));
    sum += weight.x * weight.y * weight.z * ewald_table[(node.z * SIDE + node.y) * SIDE + node.x];
  }
  return sum * vec4(sign(offset), 1);
}

void main() {
#if STAGE == ACCELERATE
  for (uint k = 0u; k < heavy_count; ++k) {
    uint heavy = heavy_bodies[k];
    vec4 source = body_at(heavy);
    Sum reaction = ZERO_SUM;
    for (uint i = thread_index(); i < count; i += part_count * GROUP_SIZE) {
      vec4 body = body_at(i);
      vec3 offset = source.xyz - body.xyz;
      if (periodic) offset -= round(offset);
      vec2 law = force_law(dot(offset, offset));
      vec4 pair = i == heavy ? vec4(0) : vec4(offset * law.x, law.y);
      if (periodic) pair += far_images(offset);
      set_force(i, force_at(i) + source.w * pair);
      reaction = plus(reaction, body.w * pair * vec4(-1, -1, -1, 1));
    }
    store_part(k, reaction);
  }
#else
  vec4 total = rounded(sum_of_parts(group_index()));
  if (gl_LocalInvocationIndex == 0u) set_force(heavy_bodies[group_index()], total);
#endif
}
