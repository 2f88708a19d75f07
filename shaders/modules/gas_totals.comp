// variants: STAGE=IMPULSES,ENERGIES,TOTAL,BALANCE
// Sums over the gas: IMPULSES or ENERGIES, and then TOTAL. Two neighbours on unequal steps are not kicked equally, so
// BALANCE removes the momentum that this has added, from each particle in proportion to the total size of its kicks.
#include "compute/partial_sums.glsl"
#include "modules/gas_particles.glsl"

layout(binding = kResultsImage, rgba32f) uniform restrict readonly imageBuffer results;
layout(binding = kRowVelocitiesImage, rgba32f) uniform restrict imageBuffer velocities;
layout(std430, binding = kGasWorkBuffer) restrict readonly buffer Work { GasWork work; };
layout(std430, binding = kTotalsBuffer) restrict buffer Totals { GasTotals totals; };
uniform uint serial;

vec4 impulse_of(uint slot) { return imageLoad(results, texel_of(kImpulsePlane, slot)); }

void main() {
#if STAGE == TOTAL
  vec4 sums = rounded(sum_of_parts(0u));
  if (thread_index() == 0u) totals = GasTotals(sums, serial);
#elif STAGE == BALANCE
  if (thread_index() >= capacity || work.has_substeps == 0u || totals.sums.w == 0.0) return;
  GasParticle particle = particle_at(thread_index());
  if (particle.mass == 0.0) return;
  vec3 excess = impulse_of(thread_index()).w * (totals.sums.xyz / totals.sums.w);
  imageStore(velocities, int(particle.row), imageLoad(velocities, int(particle.row)) - vec4(excess, 0));
#else
  Sum sum = ZERO_SUM;
  for (uint slot = thread_index(); slot < capacity; slot += part_count * GROUP_SIZE) {
    GasParticle particle = particle_at(slot);
    vec4 term = STAGE == IMPULSES ? impulse_of(slot) : vec4(particle.energy, particle.viscous_virial, 0, 0);
    if (particle.mass > 0.0) sum = plus(sum, particle.mass * term);
  }
  store_part(0u, sum);
#endif
}
