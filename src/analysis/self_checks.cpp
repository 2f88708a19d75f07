#include "analysis/self_checks.h"

#include "analysis/totals.h"
#include "scene/solver_state.h"

namespace sombrero {

void SelfChecks::take_baseline(Simulation& simulation, Progress& progress) {
  if (!conserves_energy(simulation.scene())) return notice_push();
  if (!baseline_) take_baseline(simulation, diagnose_energies(simulation, progress));
}

void SelfChecks::take_baseline(Simulation& simulation, const Diagnostics& now) {
  if (!conserves_energy(simulation.scene())) return notice_push();
  if (!baseline_) baseline_ = energy_baseline(simulation, now);
}

void SelfChecks::check_forces(Simulation& simulation, Progress& progress) {
  force_throttle_.run(true, [&] { force_warning_ = force_check_.warning(simulation, progress); });
}

void SelfChecks::check_energy(Simulation& simulation, bool throttled, Progress& progress) {
  if (!baseline_ || simulation.time() == baseline_->time) return;
  energy_throttle_.run(throttled,
                       [&] { check_energy(simulation, measure_energies(simulation, progress), progress); });
}

void SelfChecks::check_energy(Simulation& simulation, const Energies& now, Progress& progress) {
  if (!baseline_) return;
  drift_ = energy_drift(simulation, *baseline_, now);
  const EnergyDrift massless = massless_drift(simulation, *baseline_, progress);
  worst_ = std::abs(massless.fraction) > std::abs(drift_.fraction) ? massless : drift_;
  energy_warning_ = sombrero::energy_warning(simulation, *baseline_, worst_);
}

void SelfChecks::notice_step() {
  force_throttle_.mark_stale();
  energy_throttle_.mark_stale();
}

void SelfChecks::notice_push() {
  baseline_.reset();
  energy_warning_.reset();
  drift_ = worst_ = {};
}

void SelfChecks::notice_new_state(const Scene& scene) {
  notice_push();
  if (!scene_ || needs_new_solver(*scene_, scene)) {
    force_check_ = {};
    force_warning_.reset();
    force_throttle_.mark_urgent();
  }
  scene_ = scene;
}

}  // namespace sombrero
