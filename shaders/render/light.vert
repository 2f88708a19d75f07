#include "render/attributes.glsl"
#include "render/starlight.glsl"

flat out vec4 terms[3];

void main() {
  vec4 clip;
  Glow glow = emitted_light(uint(gl_VertexID), body.xyz, tint.rgb, light, traits, quantity, clip);
  terms = vec4[](glow.smooth_light, glow.sharp_light, glow.depths);
  gl_Position = clip;
  gl_PointSize = 1.0;
}
