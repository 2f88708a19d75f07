// Particle arrays are images rather than storage blocks, which some drivers limit to 8 million records.
#include "compute/gl/array_layout.glsl.h"

layout(binding = kBodiesImage, rgba32f) uniform restrict readonly imageBuffer bodies;  // position, mass
layout(binding = kForcesImage, rgba32f) uniform restrict imageBuffer forces;  // acceleration, potential
uniform uint count;

vec4 body_at(uint i) { return imageLoad(bodies, int(i)); }
vec4 force_at(uint i) { return imageLoad(forces, int(i)); }
void set_force(uint i, vec4 force) { imageStore(forces, int(i), force); }
