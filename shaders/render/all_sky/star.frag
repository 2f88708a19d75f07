flat in vec3 glow;
layout(location = 0) out vec4 colour;

void main() {
  vec2 offset = 2.0 * gl_PointCoord - 1.0;
  float edge = max(1.0 - dot(offset, offset), 0.0);
  colour = vec4(min(glow * edge * edge, 1.0), 0);
}
