// Drops the segments of trails that leave the map at one edge and return at the other.
#include "render/crop.glsl"

layout(lines) in;
layout(line_strip, max_vertices = 2) out;

uniform vec2 half_size;  // of the picture, in the projection's units
in vec3 end_glow[];
out vec3 glow;

void main() {
  const float LONGEST = 0.5;
  if (distance(gl_in[0].gl_Position.xy, gl_in[1].gl_Position.xy) > LONGEST) return;
  for (int end = 0; end < 2; ++end) {
    gl_Position = cropped(vec4(gl_in[end].gl_Position.xy / half_size, 0, 1));
    glow = end_glow[end];
    EmitVertex();
  }
  EndPrimitive();
}
