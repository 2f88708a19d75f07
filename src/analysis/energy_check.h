#pragma once

// How far a run's energy has drifted.

#include "scene/run_record.h"
#include "sombrero/engine/diagnostics.h"

namespace sombrero {

/// False with drag, friction or a bar that turns, with a method that is other physics, and in a box with a
/// uniform field, whose potential jumps at the edge.
bool conserves_energy(const Scene& scene);

/// `now` is the simulation's present diagnose().
EnergyBaseline energy_baseline(Simulation& simulation, const Diagnostics& now);

struct EnergyDrift {
  double part = 0;  // of `yardstick`
  /// The size of the starting energy, unless that is near zero, or arbitrary.
  double yardstick = 0;
};

/// The yardstick as space expands, which is the binding energy once there are halos.
double energy_in_expansion(const Simulation& simulation, const Energies& now);

EnergyDrift energy_drift(const Simulation& simulation, const EnergyBaseline& start, const Energies& now);

/// The figure with its cure, if it is over 1%.
std::optional<std::string> energy_warning(const Simulation& simulation, const EnergyBaseline& start,
                                          const EnergyDrift& drift);

}  // namespace sombrero
