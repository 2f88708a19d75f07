#pragma once

#include <memory>
#include <span>

#include "gravity/solver_base.h"
#include "numerics/force_setup.h"
#include "sombrero/core/progress.h"

namespace sombrero::cpu {

/// A force method on the CPU. Its result is the same, bit for bit, for any number of threads.
class Solver : public SolverBase {
 public:
  /// Computes accelerations and potentials from positions and masses, in the same order.
  virtual void solve(std::span<const Record> bodies, std::span<Record> forces, Progress& progress) = 0;

  /// Like solve(), but only for the `active` bodies; the other forces are unspecified. It may reuse data from
  /// the last solve(), which must have been for the same bodies at a slightly earlier time.
  virtual void solve_active(std::span<const Record> bodies, std::span<const std::uint32_t> /*active*/,
                            std::span<Record> forces, Progress& progress) {
    solve(bodies, forces, progress);
  }
};

}  // namespace sombrero::cpu
