// A textured rectangle, as a strip of four vertices.
uniform mat4 corner_to_clip;  // from (u, v, 0, 1)
out vec2 uv;

void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = corner_to_clip * vec4(uv, 0, 1);
}
