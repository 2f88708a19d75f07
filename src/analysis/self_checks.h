#pragma once

#include "analysis/energy_check.h"
#include "analysis/force_check.h"
#include "analysis/throttle.h"

namespace sombrero {

/// Watches a run's forces and its energy, within 1.5% of its time. It never changes the run.
class SelfChecks {
 public:
  /// Continues from a saved run's baseline, if it has one, so that drift adds up over all its parts.
  void resume(const std::optional<EnergyBaseline>& baseline) { baseline_ = baseline; }
  /// Takes the baseline, unless there is one, or the run does not conserve energy.
  void take_baseline(Simulation& simulation, Progress& progress);
  /// The same, for a caller that has the present diagnose_energies() already.
  void take_baseline(Simulation& simulation, const Diagnostics& now);

  /// Runs at once after the physics has changed, and from then on when it is due.
  void check_forces(Simulation& simulation, Progress& progress);
  /// Runs after any step, or if `throttled` only when it is due. Does nothing without a baseline.
  void check_energy(Simulation& simulation, bool throttled, Progress& progress);
  /// Runs at once, for a caller that has the present energies already.
  void check_energy(Simulation& simulation, const Energies& now, Progress& progress = Progress::unwatched());

  /// With this on, the checks above leave a GPU's samples for collect(), and so do not wait for the device.
  void defer_samples(bool defers) { defers_ = defers; }
  /// Fetches those samples: all, or if `throttled` only a small part. Each check ends when its sample has
  /// come.
  void collect(Simulation& simulation, bool throttled, Progress& progress);

  void notice_step();
  /// Something other than numerical error has changed the energy, so it needs a new baseline.
  void notice_push();
  /// The particles or the settings have changed.
  void notice_new_state(const Scene& scene);

  [[nodiscard]] const std::optional<EnergyBaseline>& baseline() const { return baseline_; }
  // What the latest checks found.
  [[nodiscard]] const std::optional<std::string>& force_warning() const { return force_warning_; }
  [[nodiscard]] const std::optional<std::string>& energy_warning() const { return energy_warning_; }
  /// The greater of the total energy's and the massless particles'.
  [[nodiscard]] double drift() const { return worst_.fraction; }
  /// 0 if the energy is not followed.
  [[nodiscard]] double reference_energy() const { return drift_.reference; }

 private:
  void collect_unless_deferred(Simulation& simulation, Progress& progress);
  void judge_energy(const Simulation& simulation);

  bool defers_ = false;
  std::optional<MasslessSample> massless_sample_;
  Throttle force_throttle_{0.01, 1}, energy_throttle_{0.005, 1};
  ForceCheck force_check_;
  std::optional<Scene> scene_;  // as of the last new state
  std::optional<EnergyBaseline> baseline_;
  std::optional<std::string> force_warning_, energy_warning_;
  EnergyDrift drift_, massless_drift_, worst_;
};

}  // namespace sombrero
