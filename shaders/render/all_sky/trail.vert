#include "render/all_sky/hammer.glsl.h"
#include "render/render_layout.glsl.h"

layout(location = kTrailPositionAttribute) in vec3 position;
layout(location = kTrailTintAttribute) in vec4 tint;  // alpha fades along the trail
uniform mat4 to_offset;
out vec3 end_glow;

void main() {
  gl_Position = vec4(hammer_point(normalize((to_offset * vec4(position, 1)).xyz + 1e-15)), 0, 1);
  end_glow = sqrt(tint.rgb) * tint.a;
}
