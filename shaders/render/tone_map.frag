// variants: LIGHT=CLEAR,DUSTY,LAYERED,FALSE_COLOUR
// Refines the finest level of the light pyramid and applies the slab's dust. After the last slab, it
// tone-maps the light to a display colour. LAYERED is for several slabs. These are compile-time variants
// because a software renderer runs both sides of a branch.
#define FINEST
#include "render/dust_colour.glsl"
#include "render/refine.glsl"
#include "render/shade.glsl"
#include "render/stretch.glsl"

in vec2 uv;
layout(binding = kDustSampler) uniform sampler2D dust;
layout(binding = kBehindSampler) uniform sampler2D behind;
uniform float opacity;  // multiplies the dust's optical depth
uniform bool is_first;  // whether this is the first slab, counting from the back
uniform bool is_last;
uniform float grading;      // without stellar ages, tints bright regions as old and faint ones as young
layout(location = 0) out vec4 colour;

// One bilinear tap is enough at the finest level, where its square footprint is too small to see.
vec4 upsample(sampler2D image, vec2 uv) { return textureLod(image, uv, 0.0); }

// The light is modelled as four equal layers at the quantiles of a Gaussian, each dimmed by the dust in front
// of it.
vec3 through_dust(vec3 moments, vec2 light) {
  const vec4 QUANTILES = vec4(-1.15, -0.32, 0.32, 1.15);  // 1/8, 3/8, 5/8 and 7/8
  vec2 grains = depth_range(moments);
  grains.y = length(vec2(grains.y, 0.5 * light.y));  // blends the layers
  vec3 transmission = vec3(0);
  for (int layer = 0; layer < 4; ++layer)
    transmission += transmitted(opacity * moments.x * fraction_in_front(grains, light.x + QUANTILES[layer] * light.y));
  return transmission / 4.0;
}

void main() {
  Glow glow = refine(uv);
  vec3 radiance = glow.smooth_light.rgb + glow.sharp_light.rgb;
#if LIGHT == FALSE_COLOUR
  if (shaded) radiance = shaded_light(radiance);
#endif
  float transmission = 1.0;  // the fraction of the visible light that its dust transmits
#if LIGHT == DUSTY || LIGHT == LAYERED
  const vec3 SCATTERED = vec3(0.085, 0.07, 0.055);  // the scattered light that even the thickest lane passes
  vec3 moments = textureLod(dust, uv, 0.0).xyz;
  moments *= moments.x / (moments.x + 0.2);  // a lone streak would look like a scratch
  vec3 slab_transmission = mix(through_dust(moments, depth_range(glow.depths.xyz)), vec3(1), SCATTERED);
  radiance *= slab_transmission;
  transmission = slab_transmission.g;
#endif
#if LIGHT == LAYERED
  vec4 backdrop = is_first ? vec4(0) : texelFetch(behind, ivec2(gl_FragCoord.xy), 0);
  backdrop *= mix(transmitted(opacity * moments.x), vec3(1), SCATTERED).rgbg;
  // The backdrop's shadow must darken only what the backdrop adds to the stretched light.
  float slab_fraction = level_of(radiance) / level_of(radiance + backdrop.rgb);
  radiance += backdrop.rgb;
  transmission = pow(mix(sqrt(backdrop.a), sqrt(transmission), slab_fraction), 2.0);
  colour = vec4(radiance, transmission);
  if (!is_last) return;
#endif
  // The stretch would nearly hide a dust lane that absorbs half of the light, so lanes are darkened again
  // after it.
  vec3 shadow = sqrt(transmission) * (1.0 + (1.0 - transmission) * vec3(0.16, -0.03, -0.13));
#if LIGHT == FALSE_COLOUR
  colour = on_night_sky(stretched_false_colour(radiance) * shadow);
#else
  colour = on_night_sky(stretched(radiance, grading) * shadow);
#endif
}
