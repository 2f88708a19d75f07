// Expands a grain to the quad around its streak. A giant cloud gets a second quad, around its star-forming
// region.
layout(points) in;
layout(triangle_strip, max_vertices = 8) out;

uniform vec2 half_image;  // pixels
in vec4 axes[];
in vec4 cloud[];
in vec3 peak[];
out vec2 offset;
flat out vec4 height;

void emit(vec2 middle, vec4 sides, vec4 at_the_middle) {
  const float CUTOFF = 0.9;  // under 1% of the profile's integral lies beyond this
  for (int corner = 0; corner < 4; ++corner) {
    offset = CUTOFF * (2.0 * vec2(corner & 1, corner >> 1) - 1.0);
    height = at_the_middle;
    gl_Position = vec4(middle + offset.x * sides.xy + offset.y * sides.zw, 0, 1);
    EmitVertex();
  }
  EndPrimitive();
}

void main() {
  vec4 middle = gl_in[0].gl_Position;
  if (middle.z != 0.0) return;  // hidden
  emit(middle.xy / middle.w, axes[0], vec4(peak[0], 0));
  if (cloud[0].w > 0.0) emit(cloud[0].xy, vec4(1, 0, 0, 1) * cloud[0].z / half_image.xyxy, vec4(0, 0, 0, cloud[0].w));
}
