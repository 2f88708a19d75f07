// Colouring by a quantity, which is the length of `value`: a velocity, or a precomputed position on the
// colour scale.
#include "render/render_layout.glsl.h"

uniform bool shaded;
uniform vec2 shade_map;  // slope and offset, from that length to the scale
uniform float ramp[3 * kRampStops];

float shade_of(vec3 value) { return clamp(shade_map.x * length(value) + shade_map.y, 0.0, 1.0); }

vec3 ramp_at(float shade) {
  vec3 mixed = vec3(0);
  for (int stop = 0; stop < kRampStops; ++stop)
    mixed += max(1.0 - abs(float(kRampStops - 1) * shade - float(stop)), 0.0) * vec3(ramp[3 * stop], ramp[3 * stop + 1], ramp[3 * stop + 2]);
  return mixed;
}
