// variants: DIM=2,3
// Some levels of each point's place on a Hilbert curve, by the method of Skilling (2004). In open space a point is first
// moved to   x log2(1 + r) / (16 r),   where r is its largest coordinate, and those beyond r = 255 lie on the boundary.
#include "compute/threads.glsl"
#include "compute/gl/sort_layout.glsl.h"

layout(binding = kPointsImage, rgba32f) uniform restrict readonly imageBuffer points;
layout(binding = kKeysImage, r32ui) uniform restrict writeonly uimageBuffer keys;
layout(binding = kValuesImage, r32ui) uniform restrict uimageBuffer order;
uniform uint count;
uniform int finest;  // of the key's levels. If it is not 0, `order` is already sorted by the finer ones
uniform int levels;
uniform bool periodic;

const int ALL_LEVELS = 15;

uvec3 cell_of(vec3 position) {
  float r = max(max(abs(position.x), abs(position.y)), max(abs(position.z), 0.01));
  vec3 in_cube = periodic ? position - round(position) : position * (min(log2(1.0 + r), 8.0) / (16.0 * r));
  return uvec3(clamp(ivec3((in_cube + 0.5) * float(1 << ALL_LEVELS)), 0, (1 << ALL_LEVELS) - 1));
}

uint key_of(uvec3 cell) {
  uint flips = 0u;
  uint key = 0u;
  for (int level = ALL_LEVELS - 1; level >= finest; --level) {
    uint below = (1u << level) - 1u;
    for (int axis = 0; axis < DIM; ++axis) {
      uint bit = cell[axis] >> level & 1u;
      flips ^= bit;  // this undoes the Gray code
      key = key << 1 | flips;
      uint exchanged = bit == 1u ? 0u : (cell.x ^ cell[axis]) & below;
      cell.x ^= bit == 1u ? below : exchanged;
      cell[axis] ^= exchanged;
    }
  }
  return key & ((1u << DIM * levels) - 1u);
}

void main() {
  int k = int(thread_index());
  if (thread_index() >= count) return;
  if (finest == 0) imageStore(order, k, uvec4(k));
  vec4 point = imageLoad(points, finest == 0 ? k : int(imageLoad(order, k).x));
  imageStore(keys, k, uvec4(point.w < 0.0 ? 1u << DIM * levels : key_of(cell_of(point.xyz))));
}
