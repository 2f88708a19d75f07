// Each particle adds its light to one pixel. Dust acts later, at full sharpness, on the part that is behind it.
#include "project.glsl"

layout(location = 3) in float shade;
layout(binding = 0) uniform sampler2D nearby_dust;
uniform bool has_dust;
uniform bool shaded;  // red over green then comes to the mean shade along a line of sight
uniform float gain;
flat out vec4 colour_and_count;
flat out float behind;

void main() {
  gl_Position = project();
  gl_PointSize = 1.0;
  float flux = light * gain / max(gl_Position.w * gl_Position.w, 0.05);
  colour_and_count = vec4((shaded ? vec3(shade, 1, 0) : tint.rgb) * flux, 1);
  behind = 0.0;
  if (has_dust) {
    vec3 moments = textureLod(nearby_dust, 0.5 + 0.5 * gl_Position.xy / gl_Position.w, 0.0).xyz;
    behind = colour_and_count.g * dust_in_front(moments, gl_Position.w);
  }
}
