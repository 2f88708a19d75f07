// Shear stretches a dust cloud along its orbit and slightly inward, like a trailing arm. So a grain is drawn as a
// streak of half-length a and half-width b, in pixels, whose optical depth at (u a, v b) from its middle is
//   tau = area * 3 (1 - u^2 - v^2)^2 / (pi a b).
// The areas add up to a fixed fraction of the galaxy's area, and the sizes are chosen so that streaks overlap.
// A fixed number of grains are giant clouds, with long steep streaks, so that arms are ragged at any particle count.
#include "render/attributes.glsl"
#include "render/discs.glsl"
#include "render/hash.glsl"

uniform float pixels_per_length;  // at the target's distance
uniform vec2 half_image;          // pixels
out vec4 axes;                    // a and b as vectors, in normalised coordinates
out vec4 cloud;                   // a giant cloud's middle, in normalised coordinates, its radius in pixels, and its weight
out vec3 peak;                    // tau, tau d and tau d^2, where d = w - 1

void main() {
  const float TAN_PITCH = 0.2;
  const float MEAN_DEPTH = 0.42;  // the mean optical depth, seen face-on
  const float GIANTS = 100.0;     // giant clouds per square disc radius
  gl_Position = traits.w > 0.5 ? project(body.xyz) : HIDDEN;  // the list may hold gas that has become a star
  Grain grain = grain_at(body.xyz, quantity, traits);
  vec4 random = hash4(uint(gl_VertexID));
  vec4 random2 = hash4(uint(gl_VertexID) + 0x10000000u);
  float giants_spacing = grain.radius / sqrt(GIANTS);
  bool is_giant = random2.x < min(pow(grain.spacing / giants_spacing, 2.0), 0.2);
  float pitch = is_giant ? 0.1 + 0.8 * random.x * random.x : TAN_PITCH + 0.3 * (random.x - 0.5);
  vec3 along = normalize(grain.motion / max(length(grain.motion), 1e-20) - pitch * grain.outward + 1e-9);

  float scale = pixels_per_length / gl_Position.w;
  float spacing = scale * (is_giant ? max(grain.spacing, 0.2 * giants_spacing) : grain.spacing);
  float sparseness = clamp(grain.scaled_distance, 0.5, 2.0);
  vec2 streak = (to_clip * vec4(along, 0)).xy * half_image / pixels_per_length;  // shorter as it points at the eye
  float b = clamp(0.65 * spacing * sparseness, 1.3, 24.0);
  float stretch = sqrt(spacing * scale * grain.radius) * sparseness * mix(0.5, 1.6, random.y);
  float a = min(length(vec2(b, length(streak) * stretch)), 24.0 * b);
  vec2 direction = normalize(streak + vec2(1e-6, 0));
  axes = vec4(a * direction, b * vec2(-direction.y, direction.x)) / half_image.xyxy;

  float area = MEAN_DEPTH * spacing * spacing * (is_giant ? 5.0 * random.z * sparseness : 0.45 + 0.5 * random.z);
  area /= 1.0 + pow(grain.scaled_distance / 2.2, 4.0);  // outskirts and tidal tails are metal-poor
  float depth = gl_Position.w - 1.0;
  const float DARKEST = 0.4;  // or a streak seen end on would be a black spot
  peak = min(area * 3.0 / (3.14159265 * a * b), DARKEST) * vec3(1, depth, depth * depth);

  vec4 star_forming_region = project(young_star_position(body.xyz, grain, 0.1 + 0.7 * random2.y));
  float size = 0.022 + 0.075 * random2.z * random2.z;  // in disc radii
  float true_pixels = size * sqrt(sparseness) * grain.radius * scale;
  float pixels = clamp(true_pixels, 1.2, 64.0);
  float weight = 0.17 * random2.w * random2.w / size * pow(min(true_pixels / pixels, 1.0), 2.0);
  // Seen edge-on, clouds overlap along the line of sight. This factor keeps their summed weight from growing.
  vec3 line_of_sight = normalize(transpose(to_clip)[3].xyz);
  float inclination_factor = 0.1 + 0.9 * abs(dot(line_of_sight, normalize(cross(grain.outward, along) + 1e-9)));
  cloud = vec4(star_forming_region.xy / star_forming_region.w, pixels, is_giant ? inclination_factor * weight : 0.0);
}
