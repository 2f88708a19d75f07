// A dust particle ("grain") relative to its galaxy, and the stars that form in it.
#include "render/project.glsl"
#include "render/render_layout.glsl.h"

layout(binding = kDiscsSampler) uniform sampler2D discs;

struct Grain {
  vec3 outward;           // a unit vector
  vec3 motion;            // relative to the galaxy
  float scaled_distance;  // its distance from the centre, in units of `radius`
  float radius;           // the radius that encloses half of the dust
  float spacing;          // the mean distance between grains, seen face-on
  float drift;            // how far its young stars are offset; less for hydrodynamic gas, which forms real stars
};

Grain grain_at(vec3 position, vec3 velocity, vec4 traits) {
  int galaxy = int(255.0 * traits.z + 0.5);
  vec4 centre = texelFetch(discs, ivec2(galaxy, 0), 0);
  vec4 bulk = texelFetch(discs, ivec2(galaxy, 1), 0);
  vec3 offset = position - centre.xyz;
  if (periodic) offset -= round(offset);
  float separation = max(length(offset), 1e-20);
  return Grain(offset / separation, velocity - bulk.xyz, separation / max(centre.w, 1e-20), centre.w, bulk.w, traits.w > 0.9 ? 1.0 : 0.4);
}

// Stars drift out of the lane where they formed, so lanes line the arms' inner edges. `random` is in (0, 1).
vec3 young_star_position(vec3 position, Grain grain, float random) {
  return position + grain.outward * grain.drift * grain.radius * min(grain.scaled_distance + 0.2, 1.5) * (0.19 * random + 0.2 * pow(random, 6.0) - 0.04);
}

// The relative star formation rate, about 1 on average. It rises with the gas density (Schmidt 1959), for
// which the dust's optical depth stands in, and most of all with the weight of giant clouds.
float birth_rate(float optical_depth, float clouds) {
  return (0.7 + 0.9 * smoothstep(0.15, 1.2, optical_depth)) * (0.5 + min(clouds, 5.0));
}
