#pragma once

#include "scene/gas_state.h"
#include "scene/run_record.h"
#include "sombrero/core/big_vector.h"
#include "sombrero/core/frame.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// Positions and velocities in float64 and the frame's units, rigid halos last, for the steppers that need
/// them. A simulation's records are these, rounded.
struct FineState {
  std::vector<Vec3> positions;
  std::vector<Vec3> velocities;
  std::vector<double> steps = {};  // that each would take next; empty if the stepper has none, or none yet
};

/// What a simulation holds beyond its scene and particles. With it a run goes on as if it had never stopped.
struct SolverState {
  Scene scene;  // that it ran under
  Frame frame;
  Vec3 unwrap_centre{0};
  double reach = 1;  // ForceSetup's, from when the solver was made
  std::int64_t steps = 0;
  std::int64_t snapshots_written = 0;  // so that a resumed run's numbered snapshots go on from there

  // In the frame's units, rigid halos last. Converting them to scene units and back would round them.
  BigVector<Record> positions;
  BigVector<Record> velocities;

  std::vector<float> memory;  // blur-classic's last image
  /// Empty unless they were found under an older `memory`, and so cannot be found again.
  BigVector<Record> accelerations;

  RunRecord record = {};
  std::shared_ptr<const FineState> fine = {};  // or null
  std::shared_ptr<const GasState> gas = {};    // null unless gas flows
  double expansion_work = 0;                   // as Energies has it
  double work = 0;                             // this and the next as Simulation has them
  double massless_work = 0;

  /// Whether the solver that `other` needs is this one, on whichever device.
  [[nodiscard]] bool suits(Scene other) const;
  /// False once the snapshot's particles have been edited, thinned or added to.
  [[nodiscard]] bool describes(const Snapshot& snapshot) const;
};

/// Whether a change needs a new solver, rather than just the next step.
bool needs_new_solver(const Scene& old, Scene changed);

}  // namespace sombrero
