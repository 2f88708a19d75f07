#pragma once

#include <array>

#include "gravity/ewald.h"

namespace sombrero::cpu {

/// Particles as a structure of arrays, with their accumulated sums. `count` is a multiple of kGranule; the
/// padding is massless.
struct PairBlock {
  static constexpr int kCapacity = 1024;  // the bodies and sums of the inner loop then take about 32 KiB
  static constexpr int kGranule = 16;     // lanes in the widest SIMD vector
  using Column = std::array<float, kCapacity + kGranule>;  // the kernel reads one vector ahead

  alignas(64) std::array<Column, 4> body;                          // x, y, z, mass
  alignas(64) std::array<std::array<double, kCapacity>, 4> total;  // acceleration, potential
  int count;
  bool equal_masses;
  double softening;  // of all its particles
};

struct PairLaw {
  ForceLaw law;
  int dimensions;
  const Ewald* ewald;  // null in open space
};

/// Adds the forces between two blocks to both, or those within one block when they are the same.
void add_pair_forces(const PairLaw& law, PairBlock& first, PairBlock& second);

/// Adds a block's contribution to each Fourier mode's amplitude: the sums of m cos(k x) and m sin(k x).
void add_wave_amplitudes(const Ewald& ewald, const PairBlock& block, glm::dvec2* amplitudes);
void add_wave_forces(const Ewald& ewald, const glm::dvec2* amplitudes, PairBlock& block);

}  // namespace sombrero::cpu
