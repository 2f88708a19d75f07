// Each particle adds its light to one pixel, by the inverse-square law: flux = gain * luminosity / w^2, where
// w is its distance relative to the target's. Extinction is applied later, at full resolution, from the
// light's depth range.
#include "render/discs.glsl"
#include "render/glow.glsl"
#include "render/hash.glsl"
#include "render/shade.glsl"

layout(binding = kDustSampler) uniform sampler2D dust;
uniform bool has_dust;
uniform float gain;

// When `shaded`, the ratio of the red and green sums is the mean shade along a line of sight.
Glow emitted_light(uint index, vec3 position, vec3 colour, float luminosity, vec4 traits, vec3 value, out vec4 clip) {
  clip = luminosity > 0.0 ? project(position) : HIDDEN;
  if (has_dust && traits.w > 0.5) {
    const vec3 NEBULA = vec3(1.15, 0.33, 0.62);  // hydrogen's red and blue lines
    float gas = textureLod(dust, uv_of(clip), 0.0).x;
    if (clip != HIDDEN) clip = project(young_star_position(position, grain_at(position, value, traits), hash4(index).w));
    float clouds = textureLod(dust, uv_of(clip), 0.0).w;
    luminosity *= birth_rate(gas, clouds);
    if (traits.x == 0.0) colour = mix(colour, NEBULA, 0.1 + 0.65 * smoothstep(2.2, 5.0, clouds));
  }
  float flux = luminosity * gain / max(clip.w * clip.w, 0.05);
  vec4 light = vec4((shaded ? vec3(shade_of(value), 1, 0) : colour) * flux, 1);
  float depth = clip.w - 1.0;
  // Up to a sharpness of 1/2, a particle counts as several, and so is smoothed less. Above that, its light
  // moves to the sharp image.
  float sharp = max(2.0 * traits.y - 1.0, 0.0);
  vec4 weights = (1.0 - sharp) * vec4(1, 1, 1, 1.0 + 8.0 * min(traits.y, 0.5));
  return Glow(weights * light, sharp * light, light.g * vec4(1, depth, depth * depth, 0));
}
