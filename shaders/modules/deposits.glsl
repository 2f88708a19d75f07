// What stars give to each slot of the gas. Several stars may give to one slot at once, so one pass adds up their terms,
// and the next applies the sums. The host clears them first.
#include "modules/gas_particles.glsl"

layout(binding = kWordsImage, r32ui) uniform restrict coherent uimageBuffer deposits;

// OpenGL 4.3 has no atomic addition of floats.
void deposit(int plane, uint slot, float term) {
  uint expected, found = 0u;
  do {
    expected = found;
    found = imageAtomicCompSwap(deposits, texel_of(plane, slot), expected, floatBitsToUint(uintBitsToFloat(expected) + term));
  } while (found != expected);
}

void deposit_vector(uint slot, vec3 term) {
  for (int axis = 0; axis < 3; ++axis) deposit(kVectorPlane + axis, slot, term[axis]);
}

float deposited(int plane, uint slot) { return uintBitsToFloat(imageLoad(deposits, texel_of(plane, slot)).x); }

vec3 deposited_vector(uint slot) {
  return vec3(deposited(kVectorPlane, slot), deposited(kVectorPlane + 1, slot), deposited(kVectorPlane + 2, slot));
}
