// Star formation, by modules/star_formation/birth_formulas.glsl.h. The law's unit of time is the interval.
#include "compute/threads.glsl"
#include "modules/gas_particles.glsl"
#include "modules/formation_law.glsl"
#include "modules/star_formation/birth_formulas.glsl.h"
#include "modules/star_records.glsl"

uniform vec2 end_time;
uniform uint seed_low;
uniform uint seed_high;

void main() {
  uint slot = thread_index();
  if (slot >= capacity) return;
  GasParticle particle = particle_at(slot);
  float expected = formation_rate_of(particle);
  if (particle.mass == 0.0 || expected == 0.0) return;
  StarRecord star = star_at(particle.row);
  if (!becomes_a_star(expected, uvec2(seed_low, seed_high), uvec2(star.id_low, star.id_high))) return;
  star.birth_high = end_time.x;
  star.birth_low = end_time.y;
  star.flags = uint(kHasBirthTime | kCanAge | kIsFieldStar | kWasFormed);
  set_star(particle.row, star);
  particle.mass = 0.0;
  set_particle(slot, particle);
}
