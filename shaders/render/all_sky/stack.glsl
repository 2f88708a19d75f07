// A texture that holds a map for each shell, one above the other. The maps wrap from left to right.
#include "render/all_sky/shell_layout.glsl.h"

// `point` is from 0 to 1 across one shell's map.
vec4 shell_texel(sampler2D maps, int shell, vec2 point) {
  float margin = 1.0 / float(textureSize(maps, 0).x);  // half a row, since a map is twice as wide as high
  return textureLod(maps, vec2(point.x, (float(shell) + clamp(point.y, margin, 1.0 - margin)) / float(kShells)), 0.0);
}
