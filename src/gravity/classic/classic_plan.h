#pragma once

#include <vector>

#include "numerics/force_setup.h"

namespace sombrero {

/// blur-classic's mesh (the image) and kernel, shared by the CPU and GPU solvers. Each step:
///   image = blur^passes((1 - memory) deposit + memory last_image),  potential = -depth image.
/// It is a particle-mesh method with triangular-shaped clouds (Hockney and Eastwood 1981), whose Green's
/// function is one Gaussian: without memory, a mass m has the potential -m W exp(-r^2 / (2 width^2)).
struct ClassicPlan {
  int cells;  // per side
  float inverse_cell;
  std::vector<float> taps;  // from the centre outwards; they sum to 1 over both sides
  float depth;
  float self_potential;  // of a unit mass, without memory
  double width;          // the Gaussian's sigma, for all passes together

  explicit ClassicPlan(const ForceSetup& setup);
  [[nodiscard]] int radius() const { return static_cast<int>(taps.size()) - 1; }
};

}  // namespace sombrero
