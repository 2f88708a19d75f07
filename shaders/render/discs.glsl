// A grain of dust in its galaxy, and the stars that are born in it.
#include "render/project.glsl"
#include "render/render_layout.glsl.h"

layout(binding = kDiscsSampler) uniform sampler2D discs;

struct Grain {
  vec3 outward;     // a unit vector
  vec3 motion;      // relative to the galaxy
  float remoteness;  // its distance over the one that holds half of the dust
  float radius;     // that distance
  float spacing;    // between grains, seen from above
  float wandering;  // of its stars. Gas that flows bears its own, which need less of it
};

Grain grain_at(vec3 position, vec3 velocity, vec4 traits) {
  int galaxy = int(255.0 * traits.z + 0.5);
  vec4 centre = texelFetch(discs, ivec2(galaxy, 0), 0);
  vec4 bulk = texelFetch(discs, ivec2(galaxy, 1), 0);
  vec3 offset = position - centre.xyz;
  if (periodic) offset -= round(offset);
  float reach = max(length(offset), 1e-20);
  return Grain(offset / reach, velocity - bulk.xyz, reach / max(centre.w, 1e-20), centre.w, bulk.w, traits.w > 0.9 ? 1.0 : 0.4);
}

// Stars drift out of the lane that bore them, so lanes line the arms' inner edges. Takes luck from 0 to 1.
vec3 newborn_place(vec3 position, Grain grain, float luck) {
  return position + grain.outward * grain.wandering * grain.radius * min(grain.remoteness + 0.2, 1.5) * (0.19 * luck + 0.2 * pow(luck, 6.0) - 0.04);
}

// Stars form faster where there is more gas (Schmidt 1959), and most of all in giant clouds. Takes the dust's optical
// depth and the clouds' weight, and is about 1 on average.
float birth_rate(float optical_depth, float clouds) {
  return (0.7 + 0.9 * smoothstep(0.15, 1.2, optical_depth)) * (0.5 + min(clouds, 5.0));
}
