// The acceleration and the potential from all but the nearest image of a unit mass in the periodic box, interpolated in
// an EwaldTable (Hernquist, Bouchet and Suto 1991).
#include "gravity/blur/gpu/heavy_bodies_layout.glsl.h"

layout(std430, binding = kEwaldTableBuffer) restrict readonly buffer Table { vec4 ewald_table[]; };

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
