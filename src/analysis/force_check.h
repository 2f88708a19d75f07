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

  // The same in parts. A GPU computes the exact sum by itself, and sends the sample while the run goes on.
  void start(Simulation& simulation, Progress& progress, std::size_t sample = kUsualSample);
  [[nodiscard]] bool is_under_way() const { return trial_ != nullptr; }
  /// Fetches up to `most` more particles. Returns whether the check has ended, and then sets `warning`.
  bool advance(Simulation& simulation, std::size_t most, std::optional<std::string>& warning,
               Progress& progress);

 private:
  struct Trial;
  struct DeviceSum;
  /// Empty until the whole sample has arrived.
  std::optional<double> fetch_error(std::size_t most);

  std::shared_ptr<Trial> trial_;
  std::shared_ptr<DeviceSum> device_sum_;
  /// Forces cancel on a lattice, and an error relative to zero is meaningless. Once they have been found to
  /// vanish, no force counts as weaker than this, in the frame's units.
  double force_floor_ = 0;
};

/// Whether the method approximates the sum over all pairs, and so has an error and a conserved energy.
bool approximates_exact_sum(Method method);

}  // namespace sombrero
