#pragma once

#include "stepping/stepper.h"

namespace sombrero {

/// A stepper whose steps never need the total accelerations. It computes them on demand, in float64.
class Float64Stepper : public Stepper {
 public:
  using Stepper::Stepper;

  std::span<const glm::dvec4> accelerations64(const Store& state, double time, Progress& progress) final {
    if (const Array& positions = state.entry(kPositions64).array; computed_for_ != positions) {
      computed_for_ = nullptr;
      precise_ = compute_accelerations(state, time, progress);
      rounded_ = host_array(BigVector<Record>(precise_.begin(), precise_.end()));
      computed_for_ = positions;
    }
    return std::span(precise_).first(state.size());
  }
  const Array& accelerations(const Store& state, double time, Progress& progress) final {
    accelerations64(state, time, progress);
    return rounded_;
  }
  void forget_accelerations() override { computed_for_ = nullptr; }

 private:
  /// As accelerations(), for the particles and then the free hosts.
  virtual std::vector<glm::dvec4> compute_accelerations(const Store& state, double time,
                                                        Progress& progress) = 0;

  Array computed_for_, rounded_;
  std::vector<glm::dvec4> precise_;
};

}  // namespace sombrero
