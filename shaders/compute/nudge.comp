// Applies a Nudge (core/nudge.h): a kick from a Plummer (1911) sphere, and a velocity change for one record.
//   v += impulse d (d.d + radius^2)^-3/2,   d = centre - x;      v += response (wanted_velocity - v).
#include "compute/threads.glsl"
#include "compute/particles.glsl"

layout(binding = kVelocitiesImage, rgba32f) uniform restrict readonly imageBuffer velocities;
layout(binding = kNudgedImage, rgba32f) uniform restrict writeonly imageBuffer nudged;
uniform uint records;
uniform bool periodic;
uniform vec3 centre;
uniform float radius2;
uniform float impulse;
uniform uint steered;
uniform vec3 wanted_velocity;
uniform float response;

void main() {
  uint i = thread_index();
  if (i >= records) return;
  vec4 velocity = imageLoad(velocities, int(i));
  if (i < count && impulse != 0.0) {
    vec3 offset = centre - body_at(i).xyz;
    if (periodic) offset -= round(offset);
    float inverse = inversesqrt(dot(offset, offset) + radius2);
    velocity.xyz += offset * (impulse * inverse * inverse * inverse);
  }
  if (i == steered) velocity.xyz = mix(velocity.xyz, wanted_velocity, response);
  imageStore(nudged, int(i), velocity);
}
