#pragma once

// The first number of one of Random's streams, for C++ and GLSL, so that both devices make the same draws.

#include <cstdint>

#include "numerics/real.glsl.h"

namespace sombrero::formulas {

// GLSL has no 64-bit integers, so each is a pair of words, with the low one first.

inline glm::uvec2 sum64(glm::uvec2 a, glm::uvec2 b) {
  return glm::uvec2(a.x + b.x, a.y + b.y + (a.x + b.x < a.x ? 1U : 0U));
}

inline glm::uvec2 product64(glm::uvec2 a, glm::uvec2 b) {
  const std::uint32_t first = (a.x >> 16) * (b.x & 0xFFFFU) + (((a.x & 0xFFFFU) * (b.x & 0xFFFFU)) >> 16);
  const std::uint32_t second = (a.x & 0xFFFFU) * (b.x >> 16) + (first & 0xFFFFU);
  const std::uint32_t carried = (a.x >> 16) * (b.x >> 16) + (first >> 16) + (second >> 16);
  return glm::uvec2(a.x * b.x, carried + a.x * b.y + a.y * b.x);
}

/// z ^ (z >> shift), for a shift from 1 to 31.
inline glm::uvec2 xor_shifted64(glm::uvec2 z, int shift) {
  return z ^ glm::uvec2((z.x >> shift) | (z.y << (32 - shift)), z.y >> shift);
}

inline glm::uvec2 split_mix64(glm::uvec2 z) {
  z = product64(xor_shifted64(z, 30), glm::uvec2(0x1CE4E5B9U, 0xBF58476DU));
  z = product64(xor_shifted64(z, 27), glm::uvec2(0x133111EBU, 0x94D049BBU));
  return xor_shifted64(z, 31);
}

/// Equals Random(seed, stream).uniform().
inline Real first_uniform(glm::uvec2 seed, glm::uvec2 stream) {
  const glm::uvec2 increment = glm::uvec2(0x7F4A7C15U, 0x9E3779B9U);
  const glm::uvec2 state = split_mix64(sum64(split_mix64(sum64(seed, increment)), stream));
  const glm::uvec2 bits = split_mix64(sum64(state, increment));
  return (Real(bits.y) + (Real(bits.x >> 12) + 0.5) / 1048576.0) / 4294967296.0;
}

}  // namespace sombrero::formulas
