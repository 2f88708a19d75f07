// A bounding-volume hierarchy over the gas array, which is in spatial order, so no links are stored. A box's bounds
// grow with time, and particles are drifted as they are read, so nothing is done for those that are far from a kick.
#include "compute/threads.glsl"
#include "modules/gas_particles.glsl"

layout(binding = kPathsImage, rgba32f) uniform restrict imageBuffer paths;
layout(std430, binding = kBoxesBuffer) restrict buffer Boxes { GasBox boxes[]; };

float time_since(float fraction);  // of the interval. The shader defines it

const uint WIDTH = uint(kBoxWidth);

uvec4 level_sizes() { return (uvec4(capacity - 1u) >> uvec4(5, 10, 15, 20)) + 1u; }
uint boxes_in(int level) { return ((capacity - 1u) >> (5 * level + 5)) + 1u; }
uint first_box_of(int level) {
  uvec4 below = level_sizes() * uvec4(lessThan(ivec4(0, 1, 2, 3), ivec4(level)));
  return below.x + below.y + below.z + below.w;
}
// The first level that has at most WIDTH boxes.
int top_level() { return max(findMSB(capacity - 1u) / 5 - 1, 0); }

vec4 path_at(int plane, uint slot) { return imageLoad(paths, texel_of(plane, slot)); }

// It is precise, so that a particle is at a distance of exactly zero from itself.
vec3 position_on(vec4 start, vec4 velocity) {
  precise vec3 position = start.xyz + velocity.xyz * time_since(start.w);
  return position;
}

vec3 nearest_image(vec3 offset) {
#if PERIODIC
  offset -= round(offset);
#endif
  return offset;
}

// The box, with its bounds at the present time.
GasBox box_at(uint index) {
  GasBox box = boxes[index];
  float age = time_since(box.time);
  box.low += box.least_velocity * age;
  box.high += box.most_velocity * age;
  return box;
}

bool is_empty(GasBox box) { return box.reach_bits == 0u; }
