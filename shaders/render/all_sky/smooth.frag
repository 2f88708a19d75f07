// variants: STAGE=HALVE,REFINE
// The two halves of the shells' pyramid. As in refine.glsl, a level replaces the coarser one only where that one
// counts enough particles, n, to hide their shot noise:
//   map = (1 - weight) coarser + weight level,   weight = n^2 / (n^2 + needed^2).
#include "render/all_sky/stack.glsl"

in vec2 uv;
layout(binding = kLevelSampler) uniform sampler2D level;
layout(binding = kCoarserSampler) uniform sampler2D coarser;
uniform float needed;  // particles in each texel of the finest level
layout(location = 0) out vec4 result;

vec4 blurred(sampler2D maps, float texels) {
  int shell = int(uv.y * float(kShells));
  vec2 point = vec2(uv.x, fract(uv.y * float(kShells)));
  vec2 reach = texels * vec2(1, 2) / float(textureSize(maps, 0).x);
  return 0.25 * (shell_texel(maps, shell, point + reach) + shell_texel(maps, shell, point - reach) +
                 shell_texel(maps, shell, point + reach * vec2(1, -1)) + shell_texel(maps, shell, point - reach * vec2(1, -1)));
}

void main() {
#if STAGE == HALVE
  result = blurred(level, 0.75);
#else
  vec4 wide = blurred(coarser, 0.5);
  float n2 = wide.a * wide.a;
  result = mix(wide, texelFetch(level, ivec2(gl_FragCoord.xy), 0), n2 / (n2 + needed * needed));
#endif
}
