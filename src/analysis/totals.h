#pragma once

// The parts of diagnose(), for callers that need less or have the particles already.

#include "engine/checkpoint.h"
#include "sombrero/engine/diagnostics.h"

namespace sombrero {

/// As diagnose(), without the angular momentum, the virial ratio and the Lagrangian radii.
Diagnostics diagnose_energies(Simulation& simulation, Progress& progress = Progress::unwatched());

/// `now` is the simulation's present checkpoint.
Diagnostics diagnose(Simulation& simulation, const Checkpoint& now, Progress& progress);

}  // namespace sombrero
