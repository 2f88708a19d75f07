#pragma once

#include "stepping/stepper.h"

namespace sombrero {

/// Counts the work of changing hosts in place of the WorkMeter, which cannot see the steps that test
/// particles take within an interval. Nothing else acts on them there, so the work is the change of their
/// energy.
class TestParticleWork {
 public:
  /// `state` is the one at the start of the interval. `input` must outlive this.
  TestParticleWork(const StepperInput& input, const Store& state, double time);
  void add_to(Store& state, double time) const;

 private:
  /// The total energy, and the mean of the massless particles, in the scene's units.
  [[nodiscard]] glm::dvec2 energies(const Store& state, double time) const;

  const StepperInput& input_;
  std::vector<std::uint32_t> rows_;  // empty if there is nothing to count
  std::size_t massless_ = 0;
  glm::dvec2 before_{0};
};

}  // namespace sombrero
