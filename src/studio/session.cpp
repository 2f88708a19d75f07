#include "studio/session.h"

#include "engine/cosmic_start.h"
#include "engine/simulation_access.h"
#include "render/appearance.h"
#include "scene/host.h"

namespace sombrero::studio {
namespace {

const Source& with_own_cosmology(Source& input) {
  adopt_cosmology(input);
  return input;
}

std::unique_ptr<ShownRun> first_run(Source& input, Progress& progress,
                                    const std::optional<render::Stage>& kept = std::nullopt) {
  render::Stage stage = kept.value_or(render::Stage());
  StartOptions options;
  if (!kept) options.inspect = fit_stage(stage, input);
  Run run(input, options, progress);
  return std::make_unique<ShownRun>(std::move(run), Observer(stage));
}

}  // namespace

// The copy in input_ shares a file's particles, so that start_of() leaves them for a restart.
Session::Session(Source input, Progress& progress, const std::optional<render::Stage>& stage)
    : input_(with_own_cosmology(input)),
      playback_(input_, controls_.timeline_bytes),
      runs_(first_run(input, progress, stage)) {
  const Frame& frame = simulation().frame();
  scales_ = {std::isfinite(frame.mass) ? frame.mass : 1, frame.speed};
  input_.notes = input.notes;
  input_warnings_ = input.warnings;  // input_ keeps only the file's, since a restart builds again
  input_.scene = simulation().scene();
  if (input_.particles) input_.notes.push_back(fmt::format("G = {}", input_.scene.gravity()));
  notice_new_state();
  if (std::error_code missing; std::filesystem::is_directory(input_.name, missing)) play_back(true);
}

void Session::notice_new_state() {
  state_is_new_ = true;
  components_ = render::components_of(*simulation().state().columns);
  monitor_.notice_new_state();
  follow_rows();
}

void Session::follow_rows() {
  const std::shared_ptr<const Particles> before = std::exchange(known_, simulation().state().columns);
  if (!before) return;
  const RowMap moved(*before, *known_);
  brush_.follow_rows(moved, known_->size());
  if (!tracked_) return;
  const std::optional<std::uint32_t> row = moved(tracked_->index);
  if (!row) return release();
  tracked_->index = *row;
}

void Session::notice_push() {
  monitor_.mark_discontinuity();
  run().notice_push();
}

void Session::show_file(std::size_t index) {
  std::vector<std::string> warnings;
  const bool has_same_particles =
      runs_.main().show_file(playback_.playlist().read(index, input_.scene, &warnings),
                             playback_.is_next_file(index), controls_.view);
  input_warnings_ = std::move(warnings);
  if (!has_same_particles) {
    release();
    clear_paint();
  }
  playback_.go_to_file(index);
  removed_ = nullptr;
  monitor_.clear_history();
  notice_new_state();
}

void Session::play_back(bool on) {
  if (!on || playback_.playlist().files.empty()) return playback_.stop_files();
  runs_.join();
  show_file(playback_.playlist().opened);
  playback_.start_files();
}

void Session::branch() {
  playback_.branch();
  monitor_.forget_after(simulation());
}

void Session::step(Progress& progress, std::optional<double> dt) {
  if (runs_.are_in_step()) return take_steps(1, dt, progress);
  runs_.step_second(std::nullopt, controls_.view, progress);
  monitor_.notice_step();
}

void Session::advance(double duration, Progress& progress) {
  const double steps = std::min(steps_within(duration, *simulation().scene().dt), 9e15);
  take_steps(static_cast<std::int64_t>(steps), duration / steps, progress);
}

void Session::take_steps(std::int64_t steps, std::optional<double> dt, Progress& progress) {
  if (is_playing_back())
    return show_file((playback_.playlist().opened + 1) % playback_.playlist().files.size());
  run().enable_checks({.forces = controls_.checks_forces, .energy = !is_steering()});
  run().advance({.steps = steps, .dt = dt, .waits_for_gpu = false}, {this}, progress);
}

void Session::before_step(Simulation& main, const PlannedStep& step, Progress& progress) {
  if (!runs_.are_in_step()) runs_.step_second(std::nullopt, controls_.view, progress);
  if (playback_.steps() == 0) keep();
  branch();
  if (state_is_new_) {
    monitor_.sample_history(main, second(), progress);
    state_is_new_ = false;
  }
  if (is_steering()) notice_push();
  for (const auto& shown : runs_) {
    shown->simulation().set_rescue_share(controls_.rescue_share);
    steer(shown->simulation(), step.dt);
  }
  monitor_.start_step(main);
}

void Session::after_step(Simulation& main, PlannedStep& step, Progress& progress) {
  follow_rows();
  monitor_.end_step(main, controls_.drawing_seconds);
  monitor_.notice_step();
  playback_.set_steps(playback_.steps() + 1);
  runs_.main().observer.follow(main, controls_.view);
  runs_.step_second(step.dt, controls_.view, progress);
}

void Session::after_recovery(Simulation& main, std::int64_t steps_lost) {
  runs_.join();
  monitor_.abandon_transfers();
  runs_.main().observer.notice_change(true);
  if (!is_playing_back()) playback_.set_steps(std::max<std::int64_t>(playback_.steps() - steps_lost, 0));
  input_.scene = main.scene();
  monitor_.forget_after(main);
  notice_new_state();
}

void Session::observe(bool throttled, Progress& progress) {
  // A pause may have come between the steps of the two runs.
  if (!throttled && !runs_.are_in_step()) runs_.step_second(std::nullopt, controls_.view, progress);
  const Stopwatch watch;
  playback_.set_budget(controls_.timeline_bytes);
  keep(throttled);
  const bool on_show = controls_.measured_galaxy || second() != nullptr;
  if (runs_.are_in_step()) monitor_.update_history(simulation(), second(), on_show, throttled, progress);
  run().check_energy(throttled, progress);
  if (controls_.measured_galaxy) {
    const std::size_t last = simulation().state().columns->galaxy_count() - 1;
    monitor_.update_galaxy(simulation(), std::min(*controls_.measured_galaxy, last), throttled);
  }
  if (runs_.are_in_step())
    monitor_.update_measurements(controls_.measurements, simulation(), second(), throttled, progress);
  for (const auto& shown : runs_)
    shown->observer.refresh(shown->simulation(), controls_.view, controls_.aspect, throttled, progress);
  if (throttled) monitor_.add_measuring_time(watch.seconds());
}

std::vector<std::string> Session::all_warnings() const {
  std::vector<std::string> all = input_warnings_;
  if (is_playing_back()) return all;
  for (std::string& warning : run().warnings()) all.push_back(std::move(warning));
  return all;
}

Report Session::report() {
  for (const auto& shown : runs_) {
    shown->simulation().finish();
    shown->observer.collect_trails(shown->simulation());
  }
  Simulation& main = simulation();
  const auto subject_of = [&](ShownRun& shown) {
    render::Subject subject = shown.observer.subject(shown.simulation());
    subject.paint = brush_.paint();
    return subject;
  };
  Report report{subject_of(runs_.main()), input_,        main.device(), main.time(), playback_.steps(),
                monitor_.force_seconds(), all_warnings()};
  if (ShownRun* const shown = runs_.second()) {
    report.variant = variant_of(shown->simulation().scene(), runs_.are_two_universes());
    report.variant_subject = subject_of(*shown);
  }
  report.scales = scales_;
  report.step_counts = main.step_counts();
  report.history = monitor_.history();
  report.readings = monitor_.readings();
  report.bookmarks =
      std::make_shared<const std::vector<Timeline::Bookmark>>(playback_.timeline().bookmarks());
  report.timeline_bytes = playback_.timeline().bytes();
  report.tracked = tracked_;
  if (report.tracked) {
    const auto record_in = [&, row = static_cast<std::uint32_t>(report.tracked->index)](const Array& array) {
      return main.arrays().sample(array, {&row, 1})->fetch_all()[0];
    };
    report.tracked->place = report.subject.display_position(record_in(main.state().positions()));
    report.tracked->velocity = main.frame().speed * Vec3(record_in(main.state().velocities()));
  }
  report.files_in_series = playback_.playlist().files.size();
  report.playing_back = is_playing_back();
  if (main.scene().gas.model == GasModel::galactic)
    components_ = render::components_of(*main.state().columns);
  report.components = components_;
  // The columns do not show the stars that have formed on a GPU.
  if (report.subject.portrait && components_.front() != Component::star)
    report.components.insert(report.components.begin(), Component::star);
  report.dark_matter_removed = removed_ != nullptr;
  report.has_dark_matter =
      removed_ || has_rigid_halo(main.halo_shapes()) || std::ranges::count(components_, Component::halo) > 0;
  return report;
}

void Session::reconfigure(const Scene& scene) {
  const double old_box = input_.scene.periodic;
  run().reconfigure(scene);
  input_.scene = simulation().scene();
  notice_new_state();
  for (const auto& shown : runs_) shown->observer.notice_change(scene.periodic != old_box);
  runs_.match_physics();
}

void Session::split(const std::optional<Variant>& variant) {
  if (!variant) return runs_.join();
  runs_.split(*variant);
  playback_.stop_files();
  monitor_.clear_history();
  notice_new_state();
}

void Session::split_universes(const Universe& other, Progress& progress) {
  if (input_.particles || !input_.scene.cosmology.has_spectrum())
    throw InputError("only a universe that is made from its spectrum can be set beside another");
  Source left = input_, right = input_;
  right.scene = with_variant(right.scene, {right.scene.method, right.scene.integrator, other});
  std::unique_ptr<ShownRun> beside = first_run(right, progress);
  runs_.replace(first_run(left, progress), std::move(beside));
  playback_.set_steps(0);
  playback_.branch();
  removed_ = nullptr;
  monitor_.clear_history();
  notice_new_state();
}

void Session::seek(std::int64_t steps) {
  if (is_playing_back())
    return show_file(std::clamp<std::int64_t>(steps, 0, std::ssize(playback_.playlist().files) - 1));
  keep();
  if (playback_.timeline().bytes() == 0) return;
  const std::pair<Snapshot, Timeline::Bookmark> kept = playback_.timeline().recall(steps);
  runs_.restart([&](Simulation& /*old*/) { return kept.first; });
  notice_new_state();
  playback_.set_steps(kept.second.steps);
  removed_ = kept.second.dark_matter;
}

}  // namespace sombrero::studio
