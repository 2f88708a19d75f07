// The nodes of the moving tree. While its particles keep to their straight paths, at a time t after it was fitted a node has
//   the centre of mass   c + v t,
//   second moments       Q0 + Q1 t + Q2 t^2, for unit mass and about that centre,
//   a radius             of at most r + s |t|.
// The first two are exact. Each particle has h = softening^2 / 2, and a node has the mass-weighted mean of h.
#include "compute/active_set.glsl"
#include "gravity/tree/gpu/tree_layout.glsl.h"

layout(binding = kTreeOrderSampler) uniform usamplerBuffer tree_order;
layout(binding = kTreePlacesSampler) uniform usamplerBuffer tree_places;  // its inverse
layout(binding = kHalfSofteningsSampler) uniform usamplerBuffer half_softenings2;
uniform bool is_mixed;

// The texels of a node. A symmetric matrix is its diagonal, and then xy, yz and zx.
const int CENTRE = 0;    // c, and the mass
const int VELOCITY = 1;  // v, and the time of the fit as a fraction of the interval
const int BOUNDS = 2;    // r, s, the mean of h, and the farthest that any h is from it
const int MOMENTS = 3;   // Q0 and Q1 in two texels each, with the rest of Q2 in their w; then Q2's diagonal

struct Symmetric {
  vec3 diagonal;
  vec3 rest;
};

vec4 node_texel(uint node, int which);  // defined by each shader

Symmetric plus(Symmetric a, float weight, Symmetric b) {
  return Symmetric(a.diagonal + weight * b.diagonal, a.rest + weight * b.rest);
}

void read_moments(uint node, out Symmetric q0, out Symmetric q1, out Symmetric q2) {
  vec4 a = node_texel(node, MOMENTS);
  vec4 b = node_texel(node, MOMENTS + 1);
  vec4 c = node_texel(node, MOMENTS + 2);
  q0 = Symmetric(a.xyz, b.xyz);
  q1 = Symmetric(c.xyz, node_texel(node, MOMENTS + 3).xyz);
  q2 = Symmetric(node_texel(node, MOMENTS + 4).xyz, vec3(a.w, b.w, c.w));
}

uint row_at(uint place) { return texelFetch(tree_order, int(place)).x; }
uint place_of(uint row) { return texelFetch(tree_places, int(row)).x; }
float half_softening2_of(uint row) { return is_mixed ? uintBitsToFloat(texelFetch(half_softenings2, int(row)).x) : 0.0; }
vec3 nearest_image(vec3 offset) { return PERIODIC == 1 ? offset - round(offset) : offset; }
