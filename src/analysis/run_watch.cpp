#include "analysis/run_watch.h"

#include "engine/cosmic_start.h"
#include "engine/fitting.h"
#include "engine/recorded_run.h"
#include "engine/step_check.h"
#include "scene/particle_softening.h"

namespace sombrero {

Snapshot start_and_say(Source& input, const Say& say, Progress& progress) {
  const auto tell_of_input = [&] {
    for (const std::string& note : std::exchange(input.notes, {})) say("note", note);
    for (const std::string& warning : std::exchange(input.warnings, {})) say("warning", warning);
  };
  const Scene given = input.scene;
  adopt_cosmology(input);
  // Told first, since a refusal may follow from what the reader assumed.
  tell_of_input();
  const bool has_stated =
      input.particles && !input.particles->particles.optional_column(kSofteningColumn).empty();
  Snapshot start = start_of(input, progress);
  for (std::string& note : describe_fitting(given, input.scene, start.particles, has_stated))
    input.notes.push_back(std::move(note));
  tell_of_input();
  return start;
}

RunWatch::RunWatch(const Source& input, Say say) : say_(std::move(say)), step_is_fitted_(!input.scene.dt) {
  checks_.resume(record_of(input).energy);
}

void RunWatch::settle_step(Simulation& simulation, Progress& progress) const {
  if (!step_is_fitted_) return;
  const double dt = *simulation.scene().dt;
  shorten_fitted_step(simulation, progress);
  if (*simulation.scene().dt != dt)
    say_("note", fmt::format("dt = {} instead, fitted to the strongest pull of all", *simulation.scene().dt));
}

void RunWatch::check_start(Simulation& simulation, Progress& progress) {
  if (!simulation.device_note().empty()) say_("note", simulation.device_note());
  if (simulation.step_counts().stepping == "shared") say_("note", describe_shared_steps(simulation.device()));
  for (const std::string& warning : simulation.warnings(progress)) say_("warning", warning);
  checks_.check_forces(simulation, progress);
  tell_of_forces();
}

void RunWatch::tell_of_forces() {
  if (const auto& warning = checks_.force_warning(); warning && !std::exchange(told_of_forces_, true))
    say_("warning", *warning);
}

double RunWatch::follow_energy(Simulation& simulation, Progress& progress) {
  const Diagnostics now = diagnose(simulation, progress);
  checks_.take_baseline(simulation, now);
  return now.energy();
}

void RunWatch::after_step(Simulation& simulation, Progress& progress, bool throttled) {
  constexpr double kWorthSayingAgain = 10;  // times the drift that was last told
  checks_.notice_step();
  if (!told_of_forces_) checks_.check_forces(simulation, progress);
  tell_of_forces();
  checks_.check_energy(simulation, throttled, progress);
  const auto& warning = checks_.energy_warning();
  if (!warning || std::abs(checks_.drift()) < kWorthSayingAgain * drift_told_) return;
  drift_told_ = std::abs(checks_.drift());
  say_("warning", *warning);
}

double RunWatch::check_end(Simulation& simulation) {
  const Diagnostics now = diagnose(simulation);
  checks_.check_energy(simulation, energies_of(now));
  if (const auto& warning = checks_.energy_warning()) say_("warning", *warning);
  return now.energy();
}

void RunWatch::notice_change(const Scene& scene) {
  checks_.notice_new_state(scene);
  told_of_forces_ = told_of_forces_ && checks_.force_warning();
  drift_told_ = 0;
}

}  // namespace sombrero
