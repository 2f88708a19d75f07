#pragma once

// A running simulation's forces, against the exact sum.

#include "sombrero/engine/simulation.h"

namespace sombrero {

/// A relative error above this is worth a warning.
inline constexpr double kWorstForceError = 0.05;

/// Follows one set of particles. It leaves the run as it was, and the next step reuses the forces.
class ForceCheck {
 public:
  static constexpr std::size_t kUsualSample = 1024;

  /// The 99th percentile of the relative error, on a sample of the particles. Empty for a method that does
  /// not approximate that sum.
  std::optional<double> error(Simulation& simulation, Progress& progress, std::size_t sample = kUsualSample);
  /// That error and how to reduce it, if it is over 5%.
  std::optional<std::string> warning(Simulation& simulation, Progress& progress);

 private:
  /// Forces cancel on a lattice, and an error relative to zero is meaningless. Once they have been found to
  /// vanish, no force counts as weaker than this, in the frame's units.
  double force_floor_ = 0;
};

/// Whether the method approximates the sum over all pairs, and so has an error and a conserved energy.
bool approximates_exact_sum(Method method);

}  // namespace sombrero
