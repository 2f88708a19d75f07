// The optical depth of a shell's dust. Its particles are too few to resolve clouds, so their smooth map is
// multiplied by a lognormal fractal whose mean is 1. That is fixed on the sky, and is finer in farther shells.
#include "render/all_sky/shells.glsl"
#include "render/dust_colour.glsl"

layout(binding = kShellDustSampler) uniform sampler2D dust_maps;
layout(binding = kCloudsSampler) uniform sampler2D clouds;
uniform bool has_dust;
uniform float fine_detail;  // from 0 to 1, as the map is magnified

float optical_depth(int shell, vec4 points) {
  const float DEVIATION = 0.095;  // of the tile's values
  if (!has_dust) return 0.0;
  vec2 point = points.xy * vec2(1, 0.42) * float(1 + shell + shell * shell / 4) + 0.37 * float(shell);
  float noise = textureLod(clouds, point, 0.0).x - 0.5;
  if (fine_detail > 0.0) noise += 0.45 * fine_detail * (textureLod(clouds, 7.0 * point, 0.0).y - 0.5);
  // Farther shells average over more clouds.
  float contrast = 1.15 - 0.13 * float(shell);
  return shell_texel(dust_maps, shell, point_in(shell, points)).x * exp(contrast * (noise / DEVIATION - 0.5 * contrast));
}
