#include "refine.glsl"

in vec2 uv;
layout(location = 0) out vec4 light;
layout(location = 1) out vec4 behind;

void main() {
  float part;
  refine(uv, light, part);
  behind = vec4(part);
}
