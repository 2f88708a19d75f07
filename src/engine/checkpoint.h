#pragma once

#include "engine/particle_view.h"
#include "scene/solver_state.h"

namespace sombrero {

/// Whether a module keeps the fields of one component, such as the gas, in an array of its own.
bool has_component_arrays(const Store& store);

/// A simulation's whole state, in main memory. On the CPU it shares the simulation's arrays, so taking one
/// copies no particles.
struct Checkpoint {
  SolverState solver;
  /// What a snapshot holds besides particles. Its rigid halos are where they were at the start.
  Snapshot header;

  /// It is valid for as long as this checkpoint is.
  [[nodiscard]] ParticleView view() const;
  /// The store's columns, with the fields that its arrays hold.
  [[nodiscard]] std::shared_ptr<const Particles> columns() const;
  /// In the scene's units, without the solver's state.
  [[nodiscard]] Snapshot snapshot() const;
  /// The same with the solver's state, from which a Simulation resumes exactly.
  [[nodiscard]] Snapshot saved_state() const;
};

}  // namespace sombrero
