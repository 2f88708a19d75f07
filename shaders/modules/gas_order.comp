// variants: STAGE=POINTS,CLEAR,GATHER,RESCALE
// Puts the gas in spatial order at the start of an interval. GATHER and RESCALE also multiply each member by a factor,
// for the expansion of space.
#include "compute/threads.glsl"
#include "modules/gas_particles.glsl"
#include "modules/sph/sph_formulas.glsl.h"

layout(binding = kOutputImage, rgba32f) uniform restrict writeonly imageBuffer result;
uniform float factors[4 * kTexelsPerParticle];

void store_scaled(uint slot, int part, uvec4 words) {
  vec4 scale = vec4(factors[4 * part], factors[4 * part + 1], factors[4 * part + 2], factors[4 * part + 3]);
  uvec4 scaled = floatBitsToUint(uintBitsToFloat(words) * scale);
  if (part == 0) scaled.x = words.x;  // the row
  imageStore(gas, gas_texel(slot, part), scaled);
}

#if STAGE == POINTS

layout(binding = kRowBodiesImage, rgba32f) uniform restrict readonly imageBuffer bodies;

void main() {
  uint slot = thread_index();
  if (slot >= capacity) return;
  GasParticle particle = particle_at(slot);
  vec4 point = vec4(0, 0, 0, -1);
  if (particle.mass > 0.0) point = vec4(imageLoad(bodies, int(particle.row)).xyz, 1);
  imageStore(result, int(slot), point);
}

#elif STAGE == CLEAR

// Here and in GATHER, `result` is the leapfrog's array of the module's forces.
void main() {
  if (thread_index() < uint(imageSize(result))) imageStore(result, int(thread_index()), vec4(0, 0, 0, kLongestStep));
}

#elif STAGE == GATHER

layout(binding = kOrderImage, r32ui) uniform restrict readonly uimageBuffer order;
layout(binding = kUnsortedImage, rgba32ui) uniform restrict readonly uimageBuffer unsorted;
layout(binding = kResultsImage, rgba32f) uniform restrict writeonly imageBuffer results;
layout(binding = kWordsImage, r32ui) uniform restrict writeonly uimageBuffer limits;

void main() {
  uint slot = thread_index();
  if (slot >= capacity) return;
  uint source = imageLoad(order, int(slot)).x;
  for (int part = 0; part < kTexelsPerParticle; ++part) store_scaled(slot, part, imageLoad(unsorted, gas_texel(source, part)));
  imageStore(results, texel_of(kImpulsePlane, slot), vec4(0));
  imageStore(limits, texel_of(kLimitPlane, slot), uvec4(floatBitsToUint(kLongestStep)));
  GasParticle particle = particle_at(slot);
  if (particle.mass > 0.0) imageStore(result, int(particle.row), vec4(particle.acceleration, particle.wanted_step));
}

#else

void main() {
  uint slot = thread_index();
  if (slot >= capacity) return;
  for (int part = 0; part < kTexelsPerParticle; ++part) store_scaled(slot, part, imageLoad(gas, gas_texel(slot, part)));
}

#endif
