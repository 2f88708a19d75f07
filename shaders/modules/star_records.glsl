// The fields that star formation and ageing change.
#include "modules/gpu/device_layout.glsl.h"

layout(binding = kStarsImage, rgba32ui) uniform restrict uimageBuffer star_texels;
uniform uint rows;
uniform float megayears;  // in the scene's unit of time

StarRecord star_at(uint row) {
  uvec4 a = imageLoad(star_texels, int(row)), b = imageLoad(star_texels, int(rows + row));
  vec3 first = uintBitsToFloat(a.xyz);
  vec2 second = uintBitsToFloat(b.xy);
  return StarRecord(first.x, first.y, first.z, a.w, second.x, second.y, b.z, b.w);
}

void set_star(uint row, StarRecord star) {
  imageStore(star_texels, int(row), uvec4(floatBitsToUint(vec3(star.birth_high, star.birth_low, star.mass)), star.flags));
  imageStore(star_texels, int(rows + row), uvec4(floatBitsToUint(vec2(star.initial_mass, star.metallicity)), star.id_low, star.id_high));
}

bool has_flag(StarRecord star, int flag) { return (star.flags & uint(flag)) != 0u; }
bool is_born(StarRecord star) { return has_flag(star, kHasBirthTime) && !has_flag(star, kIsGas); }

// In Myr. The time is the sum of two floats, so a young star's age is as accurate late in a run as early.
float age_at(StarRecord star, vec2 time) {
  precise float age = megayears * ((time.x - star.birth_high) + (time.y - star.birth_low));
  return age;
}
