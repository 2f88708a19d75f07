#pragma once

#include "scene/solver_state.h"

namespace sombrero {

/// A simulation's whole state, in main memory. On the CPU it shares the simulation's arrays, so taking one
/// copies no particles.
struct Checkpoint {
  SolverState solver;
  /// What a snapshot holds besides particles. Its rigid halos are where they were at the start.
  Snapshot header;

  /// In the scene's units, without the solver's state.
  [[nodiscard]] Snapshot snapshot() const;
  /// The same with the solver's state, from which a Simulation resumes exactly.
  [[nodiscard]] Snapshot saved_state() const;
};

}  // namespace sombrero
