// The gas array. It is an image of integers, since one of floats might flush a row's bits to zero.
#include "modules/gpu/device_layout.glsl.h"
#include "modules/sph/gas_layout.glsl.h"

layout(binding = kGasImage, rgba32ui) uniform restrict uimageBuffer gas;
uniform uint capacity;  // in slots

int texel_of(int plane, uint slot) { return plane * int(capacity) + int(slot); }
int gas_texel(uint slot, int part) { return kTexelsPerParticle * int(slot) + part; }

// The compiler drops the loads of texels whose members are not used.
GasParticle particle_at(uint slot) {
  uvec4 first = imageLoad(gas, gas_texel(slot, 0));
  vec4 a = uintBitsToFloat(first), b = uintBitsToFloat(imageLoad(gas, gas_texel(slot, 1)));
  vec4 c = uintBitsToFloat(imageLoad(gas, gas_texel(slot, 2))), d = uintBitsToFloat(imageLoad(gas, gas_texel(slot, 3)));
  return GasParticle(first.x, a.y, a.z, a.w, b.xyz, b.w, c.x, c.y, c.z, c.w, d.x, d.y, d.z, d.w);
}

float mass_in(uint slot) { return particle_at(slot).mass; }

// Writes the members from `support` on, which the density pass does not read from a neighbour.
void set_density_members(uint slot, GasParticle p) {
  imageStore(gas, gas_texel(slot, 2), floatBitsToUint(vec4(p.support, p.density, p.conduction, p.viscous_virial)));
  imageStore(gas, gas_texel(slot, 3), floatBitsToUint(vec4(p.divergence, p.correction, p.viscosity, p.compression)));
}

void set_particle(uint slot, GasParticle p) {
  imageStore(gas, gas_texel(slot, 0), uvec4(p.row, floatBitsToUint(vec3(p.mass, p.energy, p.heating))));
  imageStore(gas, gas_texel(slot, 1), floatBitsToUint(vec4(p.acceleration, p.wanted_step)));
  set_density_members(slot, p);
}
