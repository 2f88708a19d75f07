// When a Run checks itself, and what it says of the results.

#include "analysis/totals.h"
#include "run/run.h"

namespace sombrero {

void Run::say(std::string_view kind, std::string_view message) const {
  if (say_) say_(kind, message);
}

void Run::restart_checks() {
  checks_.notice_new_state(simulation_.scene());
  start_is_checked_ = false;
  has_said_force_warning_ = has_said_force_warning_ && checks_.force_warning();
  drift_said_ = 0;
}

void Run::check_start(Progress& progress) {
  if (start_is_checked_) return;
  if (!simulation_.device_note().empty()) say("note", simulation_.device_note());
  if (simulation_.step_counts().stepping == "shared")
    say("note", "with this method or integrator all particles share one step, the shortest that any needs");
  settings_warnings_ = simulation_.warnings(progress);
  for (const std::string& warning : settings_warnings_) say("warning", warning);
  check_forces(progress);
  start_is_checked_ = true;
}

// A warning that has been said cannot be taken back, so the check ends there. One that is only on show can.
void Run::check_forces(Progress& progress) {
  if (!enabled_.forces || has_said_force_warning_) return;
  checks_.check_forces(simulation_, progress);
  say_new_warnings();
}

void Run::say_new_warnings() {
  constexpr double kGrowthWorthSaying = 10;  // times the drift that was last said
  if (const auto& warning = checks_.force_warning(); warning && say_ && !has_said_force_warning_) {
    has_said_force_warning_ = true;
    say("warning", *warning);
  }
  const std::optional<std::string>& warning = checks_.energy_warning();
  if (!warning || std::abs(checks_.drift()) < kGrowthWorthSaying * drift_said_) return;
  drift_said_ = std::abs(checks_.drift());
  say("warning", *warning);
}

double Run::follow_energy() {
  const Diagnostics now = diagnose_energies(simulation_);
  checks_.take_baseline(simulation_, now);
  return now.energy();
}

void Run::check_energy(bool throttled, Progress& progress) {
  checks_.check_energy(simulation_, throttled, progress);
  checks_.collect(simulation_, throttled, progress);
  say_new_warnings();
}

double Run::check_end() {
  const Diagnostics now = diagnose_energies(simulation_);
  checks_.check_energy(simulation_, energies_of(now));
  if (const auto& warning = checks_.energy_warning()) say("warning", *warning);
  return now.energy();
}

std::vector<std::string> Run::warnings() const {
  std::vector<std::string> all = settings_warnings_;
  for (const std::optional<std::string>& warning : {checks_.force_warning(), checks_.energy_warning()}) {
    if (warning) all.push_back(*warning);
  }
  return all;
}

void Run::before_step(Simulation& simulation, const PlannedStep& /*step*/, Progress& progress) {
  check_start(progress);
  if (enabled_.energy) checks_.take_baseline(simulation, progress);
}

void Run::after_step(Simulation& /*simulation*/, PlannedStep& step, Progress& progress) {
  checks_.notice_step();
  if (step.is_last && is_completing_) return;
  check_forces(progress);
  checks_.check_energy(simulation_, true, progress);
  say_new_warnings();
}

// The baseline still holds, since taking it renewed the copy that the run has gone back to.
void Run::after_recovery(Simulation& /*simulation*/, std::int64_t /*steps_lost*/) {
  const std::optional<EnergyBaseline> baseline = checks_.baseline();
  restart_checks();
  checks_.resume(baseline);
}

}  // namespace sombrero
