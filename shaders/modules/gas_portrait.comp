// variants: STAGE=STARS,GAS
// Writes the records of particles/portrait.glsl.h: first those of all rows, and then those of the gas. The law's unit of
// time is 1 Myr.
#include "compute/threads.glsl"
#include "modules/gas_particles.glsl"
#include "modules/formation_law.glsl"
#include "modules/star_records.glsl"
#include "particles/portrait.glsl.h"

layout(binding = kOutputImage, rgba32f) uniform restrict writeonly imageBuffer portrait;
uniform vec2 time;
uniform float mass_unit;
uniform float pressure_factor;  // from a thermal energy to pressure over density, in (km/s)^2

void main() {
  uint i = thread_index();
#if STAGE == STARS
  if (i >= rows) return;
  StarRecord star = star_at(i);
  int kind = is_born(star) && has_flag(star, kIsFieldStar) ? kBornStar : kOtherParticle;
  imageStore(portrait, int(i), vec4(mass_unit * star.mass, age_at(star, time), 0, kind));
#else
  if (i >= capacity) return;
  GasParticle particle = particle_at(i);
  if (particle.mass == 0.0) return;
  float temperature = temperature_of(pressure_factor * particle.energy);
  imageStore(portrait, int(particle.row), vec4(mass_unit * particle.mass, formation_rate_of(particle), temperature, kGasParticle));
#endif
}
