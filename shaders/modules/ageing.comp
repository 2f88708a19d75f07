// variants: PERIODIC=0,1 STAGE=EJECT,ACCRETE
// Stellar ageing, by modules/ageing/ageing_formulas.glsl.h.
#include "modules/gpu/device_layout.glsl.h"
#define THREADS kBoxWidth
#include "modules/ageing/ageing_formulas.glsl.h"
#include "modules/deposits.glsl"
#include "modules/star_neighbours.glsl"
#include "modules/star_records.glsl"

layout(binding = kRowBodiesImage, rgba32f) uniform restrict imageBuffer bodies;
layout(binding = kRowVelocitiesImage, rgba32f) uniform restrict imageBuffer velocities;
uniform vec2 start_time;
uniform vec2 end_time;
uniform float metal_yield;
uniform float mass_unit;  // the gas's, in the frame's
uniform bool heats;

void set_mass(uint row, StarRecord record, float mass) {
  record.mass = mass;
  set_star(row, record);
  imageStore(bodies, int(row), vec4(imageLoad(bodies, int(row)).xyz, mass * mass_unit));
}

vec3 velocity_of(uint row) { return imageLoad(velocities, int(row)).xyz; }

#if STAGE == EJECT

// The threads learn of a star from the thread that owns its row, since that one rewrites its records.
shared vec4 sources[THREADS];  // position, and ejected mass
shared float source_metallicities[THREADS];

// Returns whether there was any gas to take the ejecta.
bool eject(uint lane) {
  vec4 source = sources[lane];
  StarNeighbour neighbour = neighbour_of(source.xyz);
  float total_weight = rounded(group_sum(Sum(vec4(neighbour.weight), vec4(0)))).x;
  if (neighbour.weight > 0.0) {
    vec3 relative = velocity_of(group_index() * GROUP_SIZE + lane) - velocity_of(particle_at(neighbour.slot).row);
    Ejecta ejecta = ejecta_of(source.w * neighbour.weight / total_weight, relative, source_metallicities[lane]);
    deposit_vector(neighbour.slot, ejecta.momentum);
    deposit(kMassPlane, neighbour.slot, ejecta.mass);
    deposit(kKineticPlane, neighbour.slot, ejecta.kinetic_energy);
    deposit(kMetalsPlane, neighbour.slot, ejecta.metals);
  }
  return total_weight > 0.0;
}

void main() {
  uint row = thread_index(), own = gl_LocalInvocationIndex;
  StarRecord star;
  float ejected = 0.0;
  if (row < rows) {
    star = star_at(row);
    if (is_born(star) && has_flag(star, kCanAge)) {
      float before = lost_fraction(age_at(star, start_time)), lost = lost_fraction(age_at(star, end_time));
      if (star.initial_mass < star.mass) {
        star.initial_mass = inferred_initial_mass(star.mass, before);
        set_star(row, star);
      }
      if (is_instalment_due(before, lost)) ejected = ejected_mass(star.mass, star.initial_mass, lost);
      sources[own] = vec4(imageLoad(bodies, int(row)).xyz, ejected);
      if (ejected > 0.0) source_metallicities[own] = ejected_metallicity(star.mass, star.initial_mass, lost, star.metallicity, metal_yield);
    }
  }
  bool has_ejected = false;
  for (uint left = threads_where(ejected > 0.0); left != 0u; left &= left - 1u) {
    uint lane = uint(findLSB(left));
    if (eject(lane) && lane == own) has_ejected = true;
  }
  if (has_ejected) set_mass(row, star, star.mass - ejected);
}

#else

void main() {
  uint slot = thread_index();
  if (slot >= capacity) return;
  float gained = deposited(kMassPlane, slot);
  if (gained == 0.0) return;
  GasParticle particle = particle_at(slot);
  StarRecord record = star_at(particle.row);
  Ejecta ejecta = Ejecta(deposited_vector(slot), gained, deposited(kKineticPlane, slot), deposited(kMetalsPlane, slot));
  Accretion after = accretion_of(ejecta, particle.mass, particle.energy, record.metallicity);
  particle.mass = after.mass;
  particle.acceleration *= after.dilution;
  particle.heating *= after.dilution;
  if (heats) particle.energy = after.energy;
  set_particle(slot, particle);
  record.metallicity = after.metallicity;
  set_mass(particle.row, record, after.mass);
  imageStore(velocities, int(particle.row), imageLoad(velocities, int(particle.row)) + vec4(after.kick, 0));
}

#endif
