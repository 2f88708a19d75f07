// variants: COOLS=0,1
// For the leaves that have changed: takes in the results of the force pass, gives the active particles' energies their
// closing kick, cools them, and wakes the particles whose steps a neighbour has limited.
#include "modules/gpu/device_layout.glsl.h"
#define THREADS kBoxWidth
#define PERIODIC 0
#include "modules/cooling/cooling_formulas.glsl.h"
#include "modules/gas_prediction.glsl"
#include "modules/gas_queues.glsl"
#include "physics/wake.glsl"

layout(binding = kOutputImage, rgba32f) uniform restrict writeonly imageBuffer module_forces;
layout(binding = kResultsImage, rgba32f) uniform restrict imageBuffer results;
layout(binding = kWordsImage, r32ui) uniform restrict uimageBuffer limits;
uniform float cooling_energies[kCoolingPieces];
uniform float cooling_rates[kCoolingPieces];
uniform float cooling_slopes[kCoolingPieces];
uniform float least_energy;

vec4 with_size(vec3 vector) { return vec4(vector, length(vector)); }

GasParticle closed(GasParticle particle, uint slot, Path path) {
  vec4 force = imageLoad(results, texel_of(kForcePlane, slot)), thermal = imageLoad(results, texel_of(kHeatingPlane, slot));
  float half_step = half_step_of(path);
  vec4 impulse = imageLoad(results, texel_of(kImpulsePlane, slot));
  imageStore(results, texel_of(kImpulsePlane, slot), impulse + half_step * (with_size(particle.acceleration) + with_size(force.xyz)));
  if (clock.now < 1.0) work.has_substeps = 1u;
  particle.energy = heated(kicked_energy(particle, path), thermal.x, half_step);
  if (!is_finite(particle.energy + thermal.x + particle.density + dot(force.xyz, force.xyz))) report_divergence();
#if COOLS
  CoolingCurve curve = CoolingCurve(cooling_energies, cooling_rates, cooling_slopes, least_energy);
  particle.energy = cooled_energy(curve, particle.energy, particle.density, 2.0 * half_step);
#endif
  particle.acceleration = force.xyz;
  particle.wanted_step = force.w;
  particle.heating = thermal.x;
  particle.conduction = thermal.y;
  particle.viscous_virial = thermal.z;
  return particle;
}

void main() {
  if (is_past_queue(kChangedBoxes)) return;
  uint slot = entries[group_index()] * WIDTH + gl_LocalInvocationIndex;
  Path path = path_of(slot);
  float limit = uintBitsToFloat(imageLoad(limits, texel_of(kLimitPlane, slot)).x);
  if (!is_active(path) && limit == kLongestStep) return;
  imageStore(limits, texel_of(kLimitPlane, slot), uvec4(floatBitsToUint(kLongestStep)));
  GasParticle particle = particle_at(slot);
  if (is_active(path)) particle = closed(particle, slot, path);
  particle.wanted_step = min(particle.wanted_step, limit);
  set_particle(slot, particle);
  imageStore(module_forces, int(particle.row), vec4(particle.acceleration, particle.wanted_step));
  if (!is_active(path)) wake(particle.row, particle.wanted_step);
}
