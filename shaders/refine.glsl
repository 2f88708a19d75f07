// One level up the light's pyramid. A level replaces the smoother one above it only where that says there are
// enough particles a pixel to hide their grain, so sparse outskirts glow and dense cores stay sharp.
layout(binding = 0) uniform sampler2D level_light;
layout(binding = 1) uniform sampler2D level_behind;
layout(binding = 2) uniform sampler2D smooth_light;
layout(binding = 3) uniform sampler2D smooth_behind;
uniform float level_area;  // pixels of the finest level in one of this level's
uniform float bloom;       // the part of every level's light that is left to the smoother ones

void refine(vec2 uv, out vec4 light, out float behind) {
  const float FEW = 1.5;
  const float PLENTY = 40.0;
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 smoothed = textureLod(smooth_light, uv, 0.0);
  float trust = (1.0 - bloom) * clamp((smoothed.a * level_area - FEW) / (smoothed.a * level_area + PLENTY), 0.0, 1.0);
  light = mix(smoothed, texelFetch(level_light, pixel, 0), trust);
  behind = mix(textureLod(smooth_behind, uv, 0.0).x, texelFetch(level_behind, pixel, 0).x, trust);
}
