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
  if (force_check_.is_under_way()) return;
  force_throttle_.run(true, [&] {
    force_check_.start(simulation, progress);
    if (!force_check_.is_under_way()) force_warning_.reset();
    collect_unless_deferred(simulation, progress);
  });
}

void SelfChecks::check_energy(Simulation& simulation, bool throttled, Progress& progress) {
  if (!baseline_ || simulation.time() == baseline_->time) return;
  energy_throttle_.run(throttled,
                       [&] { check_energy(simulation, measure_energies(simulation, progress), progress); });
}

void SelfChecks::check_energy(Simulation& simulation, const Energies& now, Progress& progress) {
  if (!baseline_) return;
  drift_ = energy_drift(simulation, *baseline_, now);
  if (baseline_->massless && !massless_sample_) massless_sample_.emplace(simulation, progress);
  collect_unless_deferred(simulation, progress);
  judge_energy(simulation);
}

void SelfChecks::judge_energy(const Simulation& simulation) {
  if (!baseline_) return;
  worst_ = std::abs(massless_drift_.fraction) > std::abs(drift_.fraction) ? massless_drift_ : drift_;
  energy_warning_ = sombrero::energy_warning(simulation, *baseline_, worst_);
}

void SelfChecks::collect_unless_deferred(Simulation& simulation, Progress& progress) {
  if (!defers_ || simulation.device() == Device::cpu) collect(simulation, false, progress);
}

void SelfChecks::collect(Simulation& simulation, bool throttled, Progress& progress) {
  constexpr std::size_t kParticlesAFrame = 256;  // of 48 bytes each
  const std::size_t most = throttled ? kParticlesAFrame : SIZE_MAX;
  while (force_check_.is_under_way()) {
    force_check_.advance(simulation, most, force_warning_, progress);
    if (throttled) return;
  }
  if (!baseline_ || !massless_sample_ || !massless_sample_->fetch(most)) return;
  massless_drift_ = massless_drift(simulation, *baseline_, massless_sample_->energy());
  massless_sample_.reset();
  judge_energy(simulation);
}

void SelfChecks::notice_step() {
  force_throttle_.mark_stale();
  energy_throttle_.mark_stale();
}

void SelfChecks::notice_push() {
  baseline_.reset();
  energy_warning_.reset();
  massless_sample_.reset();
  drift_ = massless_drift_ = worst_ = {};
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
