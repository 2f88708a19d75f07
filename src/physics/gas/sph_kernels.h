#pragma once

// The two sums over neighbours. Lengths and times are in the frame's units, and masses in GasState's.

#include "scene/expansion.h"
#include "scene/gas_state.h"
#include "sombrero/core/force_setup.h"
#include "sombrero/core/gas.h"
#include "spatial/box_tree.h"

namespace sombrero::gas {

struct Law {
  GasModel model = GasModel::adiabatic;
  int dimensions = 3;
  bool periodic = false;
  float gamma = 5.0F / 3;
  float courant = 0.15F;
  float least_support = 1e-6F;  // float32 can tell positions no nearer apart
  float most_support = 8;
  float jeans_factor = 0;  // pressure is at least this times (density * support)^2

  // The kernel is W = norm w(r / H) / H^D; neighbours-inl.h has w.
  [[nodiscard]] float norm() const { return static_cast<float>((dimensions == 3 ? 16 : 7) / kPi); }
  /// A particle's own w.
  [[nodiscard]] float own_weight() const { return dimensions == 3 ? 0.5F : 1; }
  /// The sum of w that stands for 64 neighbours in 3D, and 32 in 2D.
  [[nodiscard]] float wanted_weight() const { return dimensions == 3 ? 3 : 32.0F / 7; }
};

/// What a particle's neighbours read of it, as predicted for the present.
struct Source {
  glm::vec3 velocity;
  float mass;

  float stiffness;  // pressure over the squared density
  float correction;
  float density;
  float sound_speed;

  float energy;
  float viscosity;
  float compression;
  float conduction;
  float wanted_step;
};

/// All are in the particles' order. `places` has positions beside inverse supports, and is padded to fill its
/// last box.
struct Fluid {
  Law law;
  HubbleFlow flow;
  const cpu::BoxTree& tree;
  std::span<const Record> places;
  std::span<const Source> sources;
  std::span<const float> steps;  // that end now; negative for particles that are in the middle of theirs
  std::span<GasParticle> particles;
};

/// Room for one thread's lists.
struct Scratch {
  std::vector<std::uint32_t> boxes, parents, near;
  /// Neighbours whose steps must shorten, with the longest that each may have.
  std::vector<std::pair<std::uint32_t, float>> alarms;
};

/// Neighbours' steps differ at most by this factor (Saitoh and Makino 2009).
inline constexpr float kStepRatio = 4;

// Each is for those in the range whose steps end, and writes only to their GasParticles.

/// Finds the support, the density, the correction and the switches of the viscosity.
void sum_densities(const Fluid& fluid, IndexRange range, Scratch& scratch);
/// Finds the acceleration, the heating, the conduction's switch and the wanted step.
void sum_forces(const Fluid& fluid, IndexRange range, Scratch& scratch);

}  // namespace sombrero::gas
