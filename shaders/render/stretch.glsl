// From summed light to display colours.
#include "render/shade.glsl"

float brightness_of(vec3 light) { return max(dot(light, vec3(0.3, 0.5, 0.2)), 1e-12); }

// A galaxy spans five decades of brightness. The asinh stretch of Lupton et al. (2004) compresses them,
// scaling all channels by one factor to preserve colour: level = asinh(brightness / SOFT) / RANGE.
float level_of(vec3 light) {
  const float SOFT = 0.09;
  const float RANGE = 4.5;
  return max(asinh(brightness_of(light) / SOFT) / RANGE, 1e-12);
}

// `grading` tints bright regions as old and faint ones as young.
vec3 stretched(vec3 light, float grading) {
  vec3 hue = light / brightness_of(light);
  float level = level_of(light);
  hue *= mix(vec3(1), mix(vec3(0.62, 0.92, 1.55), vec3(1.4, 0.98, 0.58), smoothstep(0.25, 0.85, level)), grading);
  vec3 exposed = pow(hue, vec3(0.6)) * (1.12 * level * inversesqrt(1.0 + 0.7 * level * level));
  vec3 fourth = exposed * exposed * exposed * exposed;
  return exposed * inversesqrt(sqrt(sqrt(1.0 + 0.8 * fourth * fourth)));  // only the very centre saturates
}

// Hues carry data here, so they must not fade to white.
vec3 stretched_false_colour(vec3 light) {
  vec3 hue = light / brightness_of(light);
  return sqrt(hue / max(max(hue.r, hue.g), max(hue.b, 1e-6))) * tanh(min(1.5 * level_of(light), 9.0));
}

// Colours light whose green sum is its brightness, and whose red sum is that times its shade.
vec3 shaded_light(vec3 sums) {
  vec3 hue = ramp_at(clamp(sums.r / max(sums.g, 1e-20), 0.0, 1.0));
  return sums.g * hue * hue / brightness_of(hue * hue);
}

vec4 on_night_sky(vec3 colour) {
  // The R2 low-discrepancy sequence (1/p and 1/p^2, where p^3 = p + 1) spreads the dither evenly over the
  // pixels.
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  return vec4(colour + vec3(0.006, 0.007, 0.013) + dither / 255.0, 1);
}
