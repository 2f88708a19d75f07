#pragma once

// The CPU's SPH kernels. They work on leaves of the tree of boxes. Lengths and times are in the frame's
// units, and masses in the gas array's unit.

#include <atomic>

#include "gravity/paths.h"
#include "modules/sph/gas_array.h"
#include "spatial/box_tree.h"

namespace sombrero::gas {

inline constexpr std::size_t kLeafSize = cpu::BoxTree::kWidth;

/// The gas during one force evaluation. The arrays are in the gas array's order.
struct Fluid {
  SphParameters parameters;
  float now;             // as a fraction of the interval
  float length;          // of the interval
  float gravity_weight;  // in expanding space
  std::span<const Drift> drifts;
  std::span<const Record> gravity;  // as in ParticleSteps
  std::span<GasParticle> particles;
  std::span<const std::uint16_t> active;  // for each leaf, a bit for each particle whose step ends now
  const cpu::BoxTree& tree;

  // What neighbours read, predicted to the present time. Only the positions fill the last leaf, with NaN.
  std::span<Record> positions;  // and the inverse support
  std::span<Record> motions;    // the velocity and the mass
  std::span<Record> thermals;   // P / rho^2, the density, the conduction's switch and the wanted step

  /// In a short step, a leaf is predicted when a search first reads it, and its stamp is then set to `stamp`.
  /// This is empty if all leaves have been predicted already.
  std::span<std::atomic<std::uint32_t>> stamps = {};
  std::uint32_t stamp = 0;  // even; the next number marks a leaf that some thread is predicting
};

/// One thread's working lists.
struct alignas(64) Scratch {
  std::vector<std::uint32_t> boxes, parents;
  std::array<std::vector<std::uint32_t>, 4> neighbours;  // for each group of a batch
  std::vector<std::uint32_t> woken;  // inactive particles whose wanted steps it has lowered
};

/// Fills the leaf's part of the three predicted arrays, and returns its bounds. They are NaN if any value is
/// not finite.
cpu::BoxTree::Bounds predict_leaf(const Fluid& fluid, std::uint32_t leaf);
/// Bounds that hold from now until the first of the leaf's steps ends.
cpu::BoxTree::Bounds sweep_leaf(const Fluid& fluid, std::uint32_t leaf);
/// Predicts the leaf, unless another thread has done so or is doing so.
void predict_leaf_once(const Fluid& fluid, std::uint32_t leaf);

// These two handle the leaves' active particles, and write only to their elements, except that the
// second may lower a neighbour's wanted step.

/// Finds the support, the density, the correction and the switches of the viscosity.
void sum_densities(const Fluid& fluid, std::span<const std::uint32_t> leaves, Scratch& scratch);
/// Finds the acceleration, the heating, the conduction's switch and the wanted step.
void sum_forces(const Fluid& fluid, std::span<const std::uint32_t> leaves, Scratch& scratch);

}  // namespace sombrero::gas
