// Adds the shells along each pixel's line of sight, from the farthest. Within a shell, the light S and the dust of
// optical depth tau are evenly mixed, so the equation of transfer gives
//   I = I_behind exp(-tau) + S (1 - exp(-tau)) / tau.
#include "render/all_sky/extinction.glsl"
#include "render/all_sky/hammer.glsl.h"
#include "render/stretch.glsl"

in vec2 uv;
layout(binding = kShellLightSampler) uniform sampler2D light_maps;
uniform vec2 half_size;    // of the picture, in the projection's units
uniform float edge_width;  // about half a pixel, in the same
uniform bool has_light;
uniform bool natural;
layout(location = 0) out vec4 colour;

void main() {
  vec2 point = (2.0 * uv - 1.0) * half_size;
  float coverage = clamp((1.0 - hammer_radius(point)) / edge_width + 0.5, 0.0, 1.0);
  colour = vec4(0, 0, 0, 1);
  if (coverage == 0.0) return;
  vec4 points = map_points(hammer_direction(point));
  vec3 light = vec3(0);
  for (int shell = kShells - 1; shell >= 0 && has_light; --shell) {
    vec3 through = transmitted(clamp(optical_depth(shell, points), 1e-3, 40.0));
    light = light * through + shell_texel(light_maps, shell, point_in(shell, points)).rgb * (through - 1.0) / log(through);
  }
  if (shaded) light = shaded_light(light);
  // From inside a disc the whole sky glows, within two decades of brightness, so it takes more contrast.
  float brightness = brightness_of(light);
  if (has_dust) light *= 0.28 + 3.4 * brightness / (brightness + 1.4);
  colour.rgb = coverage * on_night_sky(natural ? stretched(light, 0.0) : stretched_false_colour(light)).rgb;
}
