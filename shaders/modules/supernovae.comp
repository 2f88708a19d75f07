// variants: PERIODIC=0,1 STAGE=EXPLODE,PUSH
// Supernova feedback, by modules/supernovae/supernova_formulas.glsl.h.
#include "modules/gpu/device_layout.glsl.h"
#define THREADS kBoxWidth
#include "modules/deposits.glsl"
#include "modules/star_neighbours.glsl"
#include "modules/star_records.glsl"
#include "modules/supernovae/supernova_formulas.glsl.h"

layout(binding = kRowBodiesImage, rgba32f) uniform restrict readonly imageBuffer bodies;
layout(binding = kRowVelocitiesImage, rgba32f) uniform restrict imageBuffer velocities;
uniform vec2 start_time;
uniform vec2 end_time;
uniform float feedback;
uniform float speed_unit;  // km/s
uniform float courant;

#if STAGE == EXPLODE

void explode(uint row) {
  StarNeighbour neighbour = neighbour_of(imageLoad(bodies, int(row)).xyz);
  float mass = neighbour.weight > 0.0 ? mass_in(neighbour.slot) : 0.0;
  vec4 sums = rounded(group_sum(Sum(remnant_term(neighbour.offset, neighbour.weight, mass), vec4(0))));
  vec3 kick = mass > 0.0 ? remnant_kick(neighbour.offset, neighbour.weight, sums) : vec3(0);
  vec2 energy_and_count = rounded(group_sum(Sum(vec4(0.5 * mass * dot(kick, kick), mass > 0.0, 0, 0), vec4(0)))).xy;
  if (mass > 0.0 && energy_and_count.x > 0.0 && energy_and_count.y > 1.0) {
    StarRecord star = star_at(row);
    float formed = feedback * (star.initial_mass > 0.0 ? star.initial_mass : star.mass);
    float speed = remnant_speed(formed, sums, energy_and_count.x) / speed_unit;
    deposit_vector(neighbour.slot, speed * kick);
    imageAtomicMax(deposits, texel_of(kSpeedPlane, neighbour.slot), floatBitsToUint(speed));
  }
}

void main() {
  StarRecord star = star_at(min(thread_index(), rows - 1u));
  bool explodes = thread_index() < rows && is_born(star) && explodes_between(age_at(star, start_time), age_at(star, end_time));
  for (uint left = threads_where(explodes); left != 0u; left &= left - 1u) explode(group_index() * GROUP_SIZE + uint(findLSB(left)));
}

#else

void main() {
  uint slot = thread_index();
  if (slot >= capacity) return;
  float speed = deposited(kSpeedPlane, slot);
  if (speed == 0.0) return;
  GasParticle particle = particle_at(slot);
  imageStore(velocities, int(particle.row), imageLoad(velocities, int(particle.row)) + vec4(deposited_vector(slot), 0));
  particle.wanted_step = min(particle.wanted_step, courant * particle.support / speed);
  set_particle(slot, particle);
}

#endif
