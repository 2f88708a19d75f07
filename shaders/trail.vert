#include "crop.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;  // alpha fades along the trail
uniform mat4 to_clip;
out vec3 glow;

void main() {
  gl_Position = cropped(to_clip * vec4(position, 1));
  glow = sqrt(tint.rgb) * tint.a;
}
