#pragma once

// How far a run's energy has drifted.

#include "scene/run_record.h"
#include "sombrero/engine/diagnostics.h"

namespace sombrero {

class ParticleSample;

/// Whether Energies::conserved() should stay constant. False for gas that radiates, for a method that does
/// not approximate the exact sum, and in a box with a uniform field, whose potential jumps at the edge.
bool conserves_energy(const Scene& scene);

/// Whether drag, friction or a host that changes may do work on the particles.
bool does_work(const Simulation& simulation);

/// Massless particles add nothing to the total energy, so theirs is checked separately. Empty if there are
/// none, and in a cosmological run.
std::optional<MasslessEnergy> massless_energy(Simulation& simulation,
                                              Progress& progress = Progress::unwatched());

/// The same in parts, so that a GPU can send its sample while the run goes on.
class MasslessSample {
 public:
  MasslessSample(Simulation& simulation, Progress& progress);
  /// Fetches up to `most` more particles, and returns whether energy() is ready.
  bool fetch(std::size_t most);
  [[nodiscard]] const std::optional<MasslessEnergy>& energy() const { return energy_; }

 private:
  std::shared_ptr<ParticleSample> sample_;  // null once it has been used, or if there is none
  Vec3 centre_{0};
  double speed_of_masses_ = 0, work_ = 0;
  std::optional<MasslessEnergy> energy_;
};

/// `now` is the simulation's present diagnose(), of which diagnose_energies() is enough.
EnergyBaseline energy_baseline(Simulation& simulation, const Diagnostics& now);

struct EnergyDrift {
  double fraction = 0;  // of `reference`
  /// The size of the starting energy, unless that is near zero, or arbitrary.
  double reference = 0;
  bool is_of_massless = false;
};

/// The reference energy of a cosmological run, which is the binding energy once there are halos.
double cosmological_reference_energy(const Simulation& simulation, const Energies& now);

EnergyDrift energy_drift(const Simulation& simulation, const EnergyBaseline& start, const Energies& now);

/// The massless particles' drift, beyond what the moving masses can account for.
EnergyDrift massless_drift(const Simulation& simulation, const EnergyBaseline& start,
                           const std::optional<MasslessEnergy>& now);

/// The drift and how to reduce it, if it is over 1%.
std::optional<std::string> energy_warning(const Simulation& simulation, const EnergyBaseline& start,
                                          const EnergyDrift& drift);

}  // namespace sombrero
