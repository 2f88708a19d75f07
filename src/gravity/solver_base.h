#pragma once

#include <span>
#include <vector>

namespace sombrero {

/// The part of a solver's interface that is the same on both devices.
class SolverBase {
 public:
  virtual ~SolverBase() = default;

  /// Notifies the solver that a step has ended, in case it keeps state from earlier steps.
  virtual void end_step() {}
  /// The state kept from earlier steps, in the same layout on both devices. Saved runs store it as opaque
  /// data. Nothing else that a solver keeps between calls may affect its results.
  [[nodiscard]] virtual std::vector<float> memory() const { return {}; }
  /// Restores the result of memory(). Data of the wrong size is ignored.
  virtual void recall(std::span<const float> /*memory*/) {}
  /// The smallest softening that the last evaluation resolved. Zero means that any softening is resolved.
  [[nodiscard]] virtual double resolved_softening() { return 0; }
};

}  // namespace sombrero
