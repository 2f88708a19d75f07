#pragma once

#include "compute/array_ops.h"
#include "gravity/force_term.h"
#include "gravity/methods.h"

namespace sombrero {

/// Evaluates a force request as a sum of terms: self-gravity first, then any others. It owns the device's
/// arrays.
class ForceSum {
 public:
  /// `device` is cpu, or gpu if the method supports it. The arrays have `carriers` extra records after the
  /// particles.
  ForceSum(Method method, Device device, const ForceSetup& setup, std::size_t carriers = 0);

  void add(std::unique_ptr<ForceTerm> term) { terms_.push_back(std::move(term)); }
  /// Returns the total accelerations in xyz, and the potential of self-gravity alone in w.
  Array evaluate(const ForceRequest& request, Progress& progress);

  [[nodiscard]] ArrayOps& arrays() const { return *arrays_; }
  [[nodiscard]] SolverBase& solver() const { return *solver_; }

  /// The duration of the last evaluation for all sources. On a GPU this is only the submission time, unless
  /// time_by_waiting() is on.
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] bool was_interrupted() const { return was_interrupted_; }
  void time_by_waiting(bool waits) { waits_ = waits; }
  void take_timing_from(const ForceSum& other) {
    std::tie(waits_, seconds_) = std::tie(other.waits_, other.seconds_);
  }

 private:
  std::unique_ptr<ArrayOps> arrays_;
  std::vector<std::unique_ptr<ForceTerm>> terms_;
  SolverBase* solver_;  // owned by the first term
  bool waits_ = false;
  bool was_interrupted_ = false;
  double seconds_ = 0;
};

}  // namespace sombrero
