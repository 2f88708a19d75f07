// Each particle as a plain dot, which is fainter the more of them there are.
#include "render/attributes.glsl"
#include "render/crop.glsl"
#include "render/project.glsl"
#include "render/shade.glsl"

uniform float pixel_scale;  // 1 in a picture 720 pixels high
uniform float prominence;   // 0 among thousands of stars, 1 among a few bodies
uniform float crowding;     // the number of dots divided by the exposure
uniform bool over_field;
flat out vec4 ink;  // with premultiplied alpha
flat out float diameter;

void main() {
  const vec3 AGAINST_FIELD = vec3(0.75, 1, 0.95);  // unlike any colour of the field's ramp
  gl_Position = cropped(is_left_out() ? HIDDEN : project(body.xyz));
  vec3 colour = shaded ? ramp_at(shade_of(quantity)) : (over_field ? AGAINST_FIELD : sqrt(tint.rgb));
  float wanted = (1.6 + 9.0 * prominence * prominence + (tint.a > 0.9 ? 3.0 : 0.0)) * pixel_scale;
  diameter = max(wanted, 1.0);
  gl_PointSize = diameter + 1.0;
  float alpha = tint.a > 0.9 ? 1.0 : clamp(sqrt((over_field ? 4e3 : 2e4) / crowding), 0.04, 1.0);
  ink = vec4(mix(colour, sqrt(tint.rgb), traits.x), 1) * (alpha * wanted / diameter);
}
