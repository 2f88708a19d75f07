// Upsamples one level of the light pyramid. A level replaces the coarser one only where that one counts enough
// particles per pixel, n, to hide their shot noise. Sparse outskirts are thus smooth, and dense cores stay sharp:
//   light = (1 - weight) coarser + weight level,   weight = (1 - bloom) (n - 0.04 needed) / (n + needed).
// The including shader defines upsample().
#include "render/glow.glsl"
#include "render/render_layout.glsl.h"

layout(binding = kSmoothSampler) uniform sampler2D level[3];
layout(binding = kCoarseSmoothSampler) uniform sampler2D coarse[3];
uniform float level_area;  // pixels of the finest level in one of this level's
uniform float rows;        // of this level
uniform float bloom;       // sets the fraction of every level's light that is left to the coarser levels
uniform float smoothing;   // view.smoothing

vec4 upsample(sampler2D image, vec2 uv);

Glow refine(vec2 uv) {
  // particles per pixel for smooth and for sharp light, at smoothing = 1
  const vec2 NEEDED = vec2(1.2, 0.05);
  const vec2 WIDEST = vec2(14, 22);     // levels with fewer rows would smear a lone particle over the sky
  const vec2 BLOOMING = vec2(0.55, 0.4);
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  Glow coarser = Glow(upsample(coarse[0], uv), upsample(coarse[1], uv), textureLod(coarse[2], uv, 0.0));
  vec2 count = vec2(coarser.smooth_light.a, coarser.sharp_light.a) * level_area;
  vec2 needed = NEEDED * smoothing;
  vec2 min_weight = clamp(2.0 - rows / WIDEST, 0.0, 1.0);
  vec2 weight = (1.0 - bloom * BLOOMING) * clamp((count - 0.04 * needed) / (count + needed), min_weight, vec2(1));
#ifndef FINEST  // the finest level reuses the coarser depths, which are sharp enough
  coarser.depths = mix(coarser.depths, texelFetch(level[2], pixel, 0), weight.x);
#endif
  return Glow(mix(coarser.smooth_light, texelFetch(level[0], pixel, 0), weight.x),
              mix(coarser.sharp_light, texelFetch(level[1], pixel, 0), weight.y),
              coarser.depths);
}
