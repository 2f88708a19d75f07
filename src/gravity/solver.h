#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gravity/paths.h"
#include "numerics/force_setup.h"
#include "sombrero/core/progress.h"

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
  /// On a GPU, the most active particles that a short substep may have (see gpu::ActiveSet).
  [[nodiscard]] virtual std::size_t short_step_capacity() const { return 0; }
};

namespace cpu {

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

  /// Like solve_active(), but only the active bodies are up to date. The calls since the last solve() must be
  /// from one interval, in the order of time.
  virtual void solve_on_paths(const Paths& paths, std::span<const Record> bodies,
                              std::span<const std::uint32_t> active, std::span<Record> forces,
                              Progress& progress) {
    paths.drift_all();
    solve_active(bodies, active, forces, progress);
  }
};

}  // namespace cpu

namespace gpu {

struct ActiveSet;

/// A force method in compute shaders. It needs the same current OpenGL context for its whole lifetime.
class Solver : public SolverBase {
 public:
  /// Bodies are bound at kBodiesImage and forces at kForcesImage. May return before the work is done.
  virtual void solve(Progress& progress) = 0;
  /// Like solve(), but the forces of the inactive bodies are unspecified, and so are the potentials unless
  /// all are active. The bound bodies are up to date only in a whole substep.
  virtual void solve_active(const ActiveSet& /*active*/, Progress& progress) { solve(progress); }
};

}  // namespace gpu
}  // namespace sombrero
