#pragma once

// Arithmetic on one cell's moments, four floats at a time.

#include <array>
#include <cstring>
#include <span>

#include "sombrero/core/vectors.h"

namespace sombrero::cpu::quads {

/// One Record in a SIMD register. Every processor's baseline instruction set has this width.
using Quad = float __attribute__((vector_size(16)));

using Polynomial = std::array<Quad, 3>;

inline Quad quad_of(const Record& record) {
  Quad quad;
  std::memcpy(&quad, &record, sizeof(quad));
  return quad;
}

inline Quad quad_of(const glm::vec3& x) { return Quad{x.x, x.y, x.z, 0}; }
inline glm::vec3 vector_of(Quad quad) { return {quad[0], quad[1], quad[2]}; }
inline Quad lane_min(Quad a, Quad b) { return a < b ? a : b; }
inline Quad lane_max(Quad a, Quad b) { return a > b ? a : b; }
/// The off-diagonal elements yz, zx and xy of the outer product.
inline Quad products_of(Quad a, Quad b) {
  return Quad{a[1], a[2], a[0], a[3]} * Quad{b[2], b[0], b[1], b[3]};
}
inline Quad products_of(Quad x) { return products_of(x, x); }

/// The centre of mass of the records centre_of(part). Offsets are taken from the first, so that the result is
/// exact for coincident particles.
template <class Part, class CentreOf>
Record centre_of_mass(std::span<const Part> parts, CentreOf&& centre_of) {
  const Quad first = quad_of(centre_of(parts[0]));
  Quad moment{};
  double mass = 0;  // a leaf can hold more coincident particles than a float can count
  for (const Part& part : parts) {
    moment += (quad_of(centre_of(part)) - first) * centre_of(part).w;
    mass += centre_of(part).w;
  }
  return {vector_of(mass > 0 ? first + moment / static_cast<float>(mass) : first), mass};
}

}  // namespace sombrero::cpu::quads
