// variants: MATTER=LIGHT,DUST
// Adds a particle at distance d to one texel of its shell's map, whose solid angle is W:
//   surface brightness = gain luminosity / ((d^2 + extent^2) W),   optical depth = area / ((d^2 + area) W).
#include "render/all_sky/shells.glsl"
#include "render/attributes.glsl"
#include "render/discs.glsl"
#include "render/hash.glsl"
#include "render/shade.glsl"

uniform mat4 to_offset;
uniform float gain;
uniform float extent;
uniform float opacity;
uniform float length_unit;  // the solver's
flat out vec4 term;         // its alpha counts particles

void main() {
  vec3 offset = (to_offset * vec4(body.xyz, 1)).xyz;
  float range = max(length(offset), 1e-12);
  int shell = int(shell_number(range));
  vec2 point = point_in(shell, map_points(offset / range));
  bool is_inside = point == clamp(point, 0.0, 1.0);
  point = clamp(point, 1e-4, 1.0 - 1e-4);
  gl_Position = is_inside ? vec4(2.0 * vec2(point.x, (float(shell) + point.y) / float(kShells)) - 1.0, 0, 1) : HIDDEN;
  gl_PointSize = 1.0;
#if MATTER == LIGHT
  const float BRIGHTNESS = 1.3;  // puts the Milky Way's band in the middle of the stretch
  float flux = BRIGHTNESS * gain * light / ((range * range + extent * extent) * texel_area(shell));
  // Newborn stars lie within their clouds, which redden and dim them more than the shell's mean dust does.
  vec3 colour = traits.w > 0.5 && traits.x == 0.0 ? tint.rgb * vec3(1, 0.82, 0.68) : tint.rgb;
  // Young stars count as several, so that their thin layer is smoothed less.
  term = vec4((shaded ? vec3(shade_of(quantity), 1, 0) : colour) * flux, light > 0.0 ? 1.0 + 2.0 * traits.y : 0.0);
#else
  const float MEAN_DEPTH = 0.6;  // the mean optical depth, seen face-on
  Grain grain = grain_at(body.xyz, vec3(0), traits);
  float area = MEAN_DEPTH * pow(grain.spacing * length_unit, 2.0) / (1.0 + pow(grain.scaled_distance / 2.2, 4.0));
  term = traits.w > 0.5 ? vec4(opacity * area / ((range * range + 2.0 * area) * texel_area(shell)), 0, 0, 1) : vec4(0);
#endif
}
