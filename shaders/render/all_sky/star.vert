// A particle as a single star, whose flux falls with the square of its distance and with the dust in front of it.
// Where particles sample a population, each gets a random luminosity, most of them faint. Displayed brightness
// and size go as a low power of the flux, as on a photograph.
#include "render/all_sky/extinction.glsl"
#include "render/all_sky/hammer.glsl.h"
#include "render/attributes.glsl"
#include "render/crop.glsl"
#include "render/hash.glsl"
#include "render/shade.glsl"

uniform mat4 to_offset;
uniform vec2 half_size;  // of the picture, in the projection's units
uniform float gain;
uniform float count;        // of the luminous particles
uniform float prominence;   // 0 among thousands of stars, 1 among a few bodies
uniform float resolved;     // the fraction of the light that single stars carry
uniform float pixel_scale;  // 1 in a picture 720 pixels high
uniform float pixels_per_radian;
uniform bool as_dots;
uniform bool natural;
uniform bool skips_luminous;
flat out vec3 glow;

void main() {
  const float FAINTEST = 0.045;
  gl_Position = vec4(2, 2, 2, 1);
  gl_PointSize = 1.0;
  if (is_left_out() || (skips_luminous && light > 0.0)) return;
  vec3 offset = (to_offset * vec4(body.xyz, 1)).xyz;
  float range = max(length(offset), 1e-12);
  vec4 random = hash4(uint(gl_VertexID));
  vec3 colour = shaded ? mix(ramp_at(shade_of(quantity)), sqrt(tint.rgb), traits.x) : sqrt(tint.rgb);

  float flux = gain / (range * range);
  float brightness = 0.0, diameter = 0.0;
  if (as_dots) {
    brightness = clamp(0.9 * pow(flux, 0.25), 0.1, 1.0);
    diameter = 3.2 + 10.0 * prominence * prominence;
  } else {
    float sampled = 1.0 - smoothstep(0.3, 0.6, prominence);
    flux *= 1.2e-3 * pow(random.x, -0.7 * sampled) * (light > 0.0 ? sqrt(light * count) : 0.0) * (1.0 + 4.0 * resolved);
    flux += 0.6 * tint.a * min(1.0 / (range * range), 2.0);  // clusters, black holes and painted stars
    brightness = 0.75 * pow(flux, 0.42);
    diameter = 2.7 + 1.0 * min(pow(flux, 0.35), 2.5) + 8.0 * prominence * prominence;
    if (natural && traits.x == 0.0 && prominence < 0.9) colour = mix(colour, mix(vec3(0.7, 0.82, 1), vec3(1, 0.82, 0.6), random.y), 0.6);
  }
  // A few of the dust's grains hold the nebulae of the stars that form there.
  bool is_nebula = has_dust && traits.w > 0.5 && traits.x == 0.0 && random.z * count < 1500.0;
  if (brightness < FAINTEST && !is_nebula) return;

  diameter *= pixel_scale;
  if (is_nebula) {
    float across = (0.003 + 0.016 * random.w * random.w) / max(range, 0.15) * pixels_per_radian;
    diameter = clamp(across, 2.0, 40.0 * pixel_scale);
    brightness = 0.9 * random.y * pow(min(across / diameter, 1.0), 2.0);
    colour = vec3(1, 0.25, 0.38);
  }
  vec4 points = map_points(offset / range);
  float shells = shell_number(range), depth = 0.0;
  for (int shell = 0; float(shell) < shells; ++shell) depth += min(shells - float(shell), 1.0) * optical_depth(shell, points);
  gl_PointSize = max(diameter, 2.0);
  glow = colour * min(brightness, 1.6) * transmitted((is_nebula ? 0.3 : 0.55) * depth) * pow(diameter / gl_PointSize, 2.0);
  gl_Position = cropped(vec4(hammer_point(offset / range) / half_size, 0, 1));
}
