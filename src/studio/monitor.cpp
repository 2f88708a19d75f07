#include "studio/monitor.h"

namespace sombrero::studio {
namespace {

int evaluations_a_step(Integrator scheme) {
  return scheme == Integrator::rk4 ? 4 : (scheme == Integrator::rk2 ? 2 : 1);
}

}  // namespace

// Timing a GPU makes it wait, so quick steps are timed only now and then.
void Monitor::start_step(Simulation& simulation) {
  const double seconds_between = simulation.device() == Device::gpu ? 0.25 : 0.03;
  step_is_timed_ = force_seconds_ == 0 || since_timing_.seconds() > seconds_between;
  if (step_is_timed_) simulation.finish();
  simulation.measure_forces(step_is_timed_);
  if (step_is_timed_) since_timing_ = {};
}

void Monitor::end_step(const Simulation& simulation, double drawing_seconds) {
  if (!step_is_timed_) return;
  force_seconds_ = simulation.force_seconds();
  // A step in parts counts as forces, since timing each part would add to it.
  const bool is_whole =
      simulation.step_counts().halvings == 0 && simulation.scene().integrator != Integrator::hermite;
  const double whole = since_timing_.seconds();
  const double forces =
      is_whole ? std::min(force_seconds_ * evaluations_a_step(simulation.scene().integrator), whole) : whole;
  history_.add(
      {simulation.time(), forces, whole - forces, std::exchange(measuring_seconds_, 0), drawing_seconds});
  history_copy_ = nullptr;
}

void Monitor::sample_history(Simulation& main, Simulation* second, Progress& progress) {
  history_.measure(main, second, progress);
  history_copy_ = nullptr;
}

void Monitor::update_history(Simulation& main, Simulation* second, bool on_show, bool throttled,
                             Progress& progress) {
  history_throttle_.set_share(on_show ? 0.1 : 0.02);
  history_throttle_.run(throttled, [&] { sample_history(main, second, progress); });
}

void Monitor::update_rotation_curves(Simulation& simulation, std::size_t galaxy, bool throttled) {
  if (rotation_ && rotation_->galaxy != galaxy) rotation_throttle_.mark_urgent();
  if (!throttled || simulation.device() == Device::cpu) {
    if (std::exchange(rotation_survey_, std::nullopt)) rotation_throttle_.mark_stale();
    return rotation_throttle_.run(throttled, [&] {
      rotation_ =
          std::make_shared<const RotationCurves>(measure_rotation(simulation, galaxy, rotation_.get()));
    });
  }
  if (!rotation_survey_ || !rotation_survey_->suits(simulation, galaxy))
    rotation_survey_.emplace(simulation, galaxy);
  if (!rotation_survey_->is_under_way()) return rotation_survey_->start(simulation);
  if (!rotation_survey_->advance()) return;
  rotation_throttle_.run(throttled, [&] {
    rotation_ = std::make_shared<const RotationCurves>(rotation_survey_->finish(simulation, rotation_.get()));
  });
}

void Monitor::update_surveys(Simulation& main, Simulation* second, bool throttled) {
  survey_throttle_.run(throttled, [&] {
    const bool are_two = second != nullptr && second->scene().cosmology != main.scene().cosmology;
    std::vector<BoxSurvey> surveys;
    for (Simulation* run : {&main, are_two ? second : nullptr}) {
      if (run == nullptr) continue;
      const Scene& scene = run->scene();
      const Snapshot now = run->snapshot();
      BoxSurvey& survey =
          surveys.emplace_back(BoxSurvey{are_two ? (run == second ? "right" : "left") : "measured", scene,
                                         power_spectrum(scene, now), find_halos(scene, now.particles).halos});
      survey.mass_function = mass_function(scene, now, survey.halos);
    }
    surveys_ = std::make_shared<const std::vector<BoxSurvey>>(std::move(surveys));
  });
}

void Monitor::notice_step() {
  survey_throttle_.mark_stale();
  history_throttle_.mark_stale();
  rotation_throttle_.mark_stale();
}

void Monitor::notice_new_state() {
  mark_discontinuity();
  history_throttle_.mark_fresh();  // it would cost a force evaluation, which the next step pays for anyway
  rotation_throttle_.mark_urgent();
  survey_throttle_.mark_urgent();
}

void Monitor::forget_after(const Simulation& now) {
  if (history_.forget_after(now.time(), now.scene().direction())) history_copy_ = nullptr;
}

void Monitor::clear_history() {
  history_ = {};
  history_copy_ = nullptr;
}

const std::shared_ptr<const History>& Monitor::history() {
  if (!history_copy_) history_copy_ = std::make_shared<const History>(history_);
  return history_copy_;
}

}  // namespace sombrero::studio
