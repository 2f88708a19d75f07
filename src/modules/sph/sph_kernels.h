#pragma once

// The two sums over neighbours. Lengths and times are in the frame's units, and masses in the gas array's
// unit.

#include "modules/sph/gas_array.h"
#include "numerics/force_setup.h"
#include "scene/expansion.h"
#include "sombrero/core/gas.h"
#include "spatial/box_tree.h"

namespace sombrero::gas {

struct Parameters {
  GasModel model = GasModel::adiabatic;
  int dimensions = 3;
  bool periodic = false;
  float gamma = 5.0F / 3;
  float courant = 0.15F;
  float min_support = 1e-6F;  // float32 cannot resolve smaller distances
  float max_support = 8;
  float jeans_factor = 0;  // pressure is at least this times (density * support)^2

  // The kernel is W = norm w(r / H) / H^D; neighbours-inl.h has w.
  [[nodiscard]] float norm() const { return static_cast<float>((dimensions == 3 ? 16 : 7) / kPi); }
  /// A particle's own w.
  [[nodiscard]] float own_weight() const { return dimensions == 3 ? 0.5F : 1; }
  /// The sum of w that corresponds to 64 neighbours in 3D, and 32 in 2D.
  [[nodiscard]] float wanted_weight() const { return dimensions == 3 ? 3 : 32.0F / 7; }
};

/// The values that a particle's neighbours read, predicted to the present time.
struct Source {
  glm::vec3 velocity;
  float mass;

  float pressure_term;  // P / rho^2
  float correction;
  float density;
  float sound_speed;

  float energy;
  float viscosity;
  float compression;
  float conduction;
  float wanted_step;
};

/// The arrays are in the gas array's order. `positions` has the inverse support in w, and is padded to fill
/// its last box.
struct Fluid {
  Parameters parameters;
  HubbleFlow flow;
  const cpu::BoxTree& tree;
  std::span<const Record> positions;
  std::span<const Source> sources;
  std::span<const float> steps;  // the length of the step that ends now; negative for inactive particles
  std::span<GasParticle> particles;
};

/// One thread's working lists.
struct Scratch {
  std::vector<std::uint32_t> boxes, parents, near;
  /// Neighbours whose steps must shorten, with the longest step that each may take.
  std::vector<std::pair<std::uint32_t, float>> wakeups;
};

/// Neighbours' steps differ at most by this factor (Saitoh and Makino 2009).
inline constexpr float kStepRatio = 4;

// Each function handles the active particles in the range, and writes only to their GasParticles.

/// Finds the support, the density, the correction and the switches of the viscosity.
void sum_densities(const Fluid& fluid, IndexRange range, Scratch& scratch);
/// Finds the acceleration, the heating, the conduction's switch and the wanted step.
void sum_forces(const Fluid& fluid, IndexRange range, Scratch& scratch);

}  // namespace sombrero::gas
