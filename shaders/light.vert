// Each particle adds its light to one pixel. Dust acts later, at full sharpness, from the light's range of depths.
#include "project.glsl"

layout(location = 3) in float shade;
uniform bool shaded;  // red over green then comes to the mean shade along a line of sight
uniform float gain;
flat out vec4 colour_and_count;
flat out vec2 depths;

void main() {
  gl_Position = project();
  gl_PointSize = 1.0;
  float flux = light * gain / max(gl_Position.w * gl_Position.w, 0.05);
  colour_and_count = vec4((shaded ? vec3(shade, 1, 0) : tint.rgb) * flux, 1);
  float depth = gl_Position.w - 1.0;
  depths = colour_and_count.g * vec2(depth, depth * depth);
}
