#pragma once

#include "compute/array_ops.h"
#include "gravity/distant_groups.h"
#include "gravity/force_term.h"
#include "gravity/methods.h"

namespace sombrero {

/// The particles' self-gravity, computed by one method's solver on one device.
class SelfGravity final : public ForceTerm {
 public:
  /// `device` is cpu or gpu, and must be the device of the arrays.
  SelfGravity(const MethodDescriptor& method, Device device, ForceSetup setup, ArrayOps& arrays);

  void add_to(Array& forces, const ForceRequest& request, Progress& progress) override;

  [[nodiscard]] SolverBase& solver() const;

 private:
  BigVector<Record> at_targets(const ForceRequest& request, Progress& progress) const;

  const MethodDescriptor& method_;
  ForceSetup setup_;
  ArrayOps& arrays_;
  std::unique_ptr<cpu::Solver> on_cpu_;  // one of the two is null
  std::unique_ptr<gpu::Solver> on_gpu_;
  std::vector<std::uint32_t> active_;  // from the last request; particles only
  DistantGroups distant_groups_;
};

}  // namespace sombrero
