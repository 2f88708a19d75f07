// The shells around the Sun, and their maps. Each map is Lambert's cylindrical equal-area projection,
// (longitude, sin latitude): of the whole sky in Galactic coordinates, or of a window around the picture's middle.
// Directions are along the picture's axes, and distances in units of Vantage::near_distance.
#include "render/all_sky/stack.glsl"

uniform mat4 to_galactic;
uniform int first_magnified;  // this shell and those beyond it are mapped in the window
uniform float window;         // its half-height in radians; it is twice as wide
uniform float columns;        // of a map

const float PI = 3.14159265;

// Shell k reaches from k to k + 1. Each is about twice as far as the last.
float shell_number(float range) { return clamp(log2(max(range, 1e-9) / 0.075) + 1.0, 0.0, float(kShells) - 0.001); }

// A direction's point in a map of the whole sky, and then in the window.
vec4 map_points(vec3 direction) {
  vec3 galactic = mat3(to_galactic) * direction;
  return 0.5 + 0.5 * vec4(atan(galactic.y, galactic.x + 1e-20) / PI, galactic.z,
                          vec2(0.5 * atan(direction.y, direction.x + 1e-20), direction.z) / window);
}

vec2 point_in(int shell, vec4 points) { return shell < first_magnified ? points.xy : points.zw; }

// In steradians.
float texel_area(int shell) { return (shell < first_magnified ? 4.0 * PI : 8.0 * window * window) / (0.5 * columns * columns); }
