#include "studio/monitor.h"
#include "engine/propagator.h"

namespace sombrero::studio {
namespace {

int evaluations_a_step(Integrator scheme) {
  return scheme == Integrator::rk4 ? 4 : (scheme == Integrator::rk2 ? 2 : 1);
}

/// Adds the reading's scalars to its history. Later rows are of an abandoned future, and a full history
/// loses every other row.
void extend_history(Reading& reading, double time) {
  constexpr std::size_t kMostRows = 400;
  analysis::Table& history = reading.history;
  history.keep_rows(
      [&](std::size_t row) { return reading.scene.direction() * (history.columns[0].at(row) - time) < 0; });
  if (history.rows() == kMostRows) history.keep_rows([](std::size_t row) { return row % 2 == 0; });
  analysis::Table now = reading.result.scalars;
  now.columns.insert(now.columns.begin(), {"time", analysis::kTimeUnit, {time}});
  history.append(now);
}

}  // namespace

// Timing a GPU makes it wait, so quick steps are timed only now and then.
void Monitor::start_step(Simulation& simulation) {
  const double seconds_between = simulation.device() == Device::gpu ? 0.25 : 0.03;
  step_is_timed_ = force_seconds_ == 0 || since_timing_.seconds() > seconds_between;
  if (step_is_timed_) simulation.finish();
  simulation.propagator().forces().time_by_waiting(step_is_timed_);
  if (step_is_timed_) since_timing_ = {};
}

void Monitor::end_step(const Simulation& simulation, double drawing_seconds) {
  if (!step_is_timed_) return;
  force_seconds_ = simulation.propagator().forces().seconds();
  // A step in parts counts as forces, since timing each part would add to it.
  const bool is_whole = simulation.step_counts().halvings == 0 &&
                        simulation.scene().integrator != Integrator::rkn8 &&
                        !simulation.scene().follows_encounters();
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

void Monitor::record(const analysis::Measurement& measurement, analysis::Observation& now,
                     const analysis::Arguments& arguments, std::vector<Reading>& runs) const {
  Reading reading{now.scene(), measurement.compute(now, arguments)};
  reading.result.per_particle = {};
  const auto last = readings_.find(measurement.name);
  if (last != readings_.end() && runs.size() < last->second->size())
    reading.history = (*last->second)[runs.size()].history;
  extend_history(reading, now.snapshot().time);
  runs.push_back(std::move(reading));
}

void Monitor::measure_galaxy(analysis::Observation& now, std::size_t galaxy) {
  const bool is_another = galaxy_ != galaxy;
  if (is_another) {
    galaxy_arguments_ = {};
    galaxy_arguments_.set(analysis::kGalaxyOption, {static_cast<double>(galaxy)});
    galaxy_arguments_.set(analysis::kRadiiOption, radii_of(now, galaxy_arguments_));
  }
  for (const analysis::Measurement& measurement : analysis::measurements()) {
    if (measurement.subject != analysis::Subject::galaxy) continue;
    if (is_another) readings_.erase(measurement.name);
    if (measurement.refusal(now.scene())) continue;
    std::vector<Reading> runs;
    record(measurement, now, galaxy_arguments_, runs);
    readings_[measurement.name] = std::make_shared<const std::vector<Reading>>(std::move(runs));
  }
  galaxy_ = galaxy;
}

void Monitor::update_galaxy(Simulation& simulation, std::size_t galaxy, bool throttled) {
  if (galaxy_ && galaxy_ != galaxy) galaxy_throttle_.mark_urgent();
  if (!throttled || simulation.device() == Device::cpu) {
    if (std::exchange(galaxy_sample_, std::nullopt)) galaxy_throttle_.mark_stale();
    return galaxy_throttle_.run(throttled, [&] {
      analysis::Observation now(simulation);
      measure_galaxy(now, galaxy);
    });
  }
  if (!galaxy_sample_ || !galaxy_sample_->suits(simulation, galaxy))
    galaxy_sample_.emplace(simulation, galaxy);
  if (!galaxy_sample_->is_under_way()) return galaxy_sample_->start(simulation);
  if (!galaxy_sample_->advance()) return;
  galaxy_throttle_.run(throttled, [&] {
    analysis::Observation now(simulation.scene(), galaxy_sample_->finish());
    measure_galaxy(now, galaxy);
  });
}

void Monitor::update_measurements(const std::set<std::string>& names, Simulation& main, Simulation* second,
                                  bool throttled, Progress& progress) {
  if (names.empty()) return;
  if (!std::ranges::includes(last_measured_, names)) measurement_throttle_.mark_urgent();
  measurement_throttle_.run(throttled, [&] {
    const bool are_two = second != nullptr && second->scene().cosmology != main.scene().cosmology;
    std::map<std::string, std::vector<Reading>> fresh;
    for (Simulation* run : {&main, are_two ? second : nullptr}) {
      if (run == nullptr) continue;
      analysis::Observation now(*run, progress);
      for (const analysis::Measurement& measurement : analysis::measurements()) {
        if (!names.contains(measurement.name) || measurement.refusal(now.scene())) continue;
        record(measurement, now, measurement.in_window, fresh[measurement.name]);
        if (are_two) fresh[measurement.name].back().name = run == second ? "right" : "left";
      }
    }
    for (auto& [name, runs] : fresh)
      readings_[name] = std::make_shared<const std::vector<Reading>>(std::move(runs));
    last_measured_ = names;
  });
}

void Monitor::notice_step() {
  measurement_throttle_.mark_stale();
  history_throttle_.mark_stale();
  galaxy_throttle_.mark_stale();
}

void Monitor::notice_new_state() {
  mark_discontinuity();
  history_throttle_.mark_fresh();  // it would cost a force evaluation, which the next step pays for anyway
  galaxy_throttle_.mark_urgent();
  measurement_throttle_.mark_urgent();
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
