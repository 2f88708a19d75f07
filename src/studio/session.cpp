#include "studio/session.h"

#include "engine/cosmic_start.h"
#include "engine/recorded_run.h"
#include "engine/step_check.h"
#include "render/appearance.h"

namespace sombrero::studio {
namespace {

const Source& with_own_cosmology(Source& input) {
  adopt_cosmology(input);
  return input;
}

Run first_run(Source& input, Progress& progress, const std::optional<render::Stage>& kept = std::nullopt) {
  const bool fits_step = !input.scene.dt;
  Snapshot start = start_of(input, progress);
  const render::Stage stage = kept ? *kept : render::stage_for(input.scene, start.particles, start.halos);
  auto simulation = std::make_unique<Simulation>(input.scene, std::move(start));
  if (fits_step) shorten_fitted_step(*simulation, progress);
  return {std::move(simulation), Observer(stage)};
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
  checks_.resume(record_of(input_).energy);
  simulation().files().own = resumed_file_of(input_);
  if (std::error_code missing; std::filesystem::is_directory(input_.name, missing)) play_back(true);
}

void Session::notice_new_state() {
  settings_are_new_ = true;
  components_ = render::components_of(*simulation().identities());
  monitor_.notice_new_state();
  checks_.notice_new_state(simulation().scene());
  if (tracked_ && tracked_->index >= simulation().size()) release();
}

void Session::notice_push() {
  monitor_.mark_discontinuity();
  checks_.notice_push();
}

void Session::show_file(std::size_t index) {
  Run& run = runs_.main();
  const std::shared_ptr<const Identities> before = simulation().identities();
  std::vector<std::string> warnings;
  run.simulation =
      std::make_unique<Simulation>(input_.scene, playback_.playlist().read(index, input_.scene, &warnings));
  input_warnings_ = std::move(warnings);
  const bool same_particles = before->id == simulation().identities()->id;
  if (!same_particles) {
    release();
    clear_paint();
  }
  run.observer.notice_change(!same_particles || !playback_.is_next_file(index));
  run.observer.follow(simulation(), controls_.view);
  playback_.go_to_file(index);
  removed_ = nullptr;
  warnings_.clear();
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

void Session::step_main(double dt, Progress& progress) {
  if (playback_.steps() == 0) keep();
  branch();
  if (settings_are_new_) {
    warnings_ = simulation().warnings(progress);
    monitor_.sample_history(simulation(), second(), progress);
    settings_are_new_ = false;
  }
  if (controls_.checks_forces) checks_.check_forces(simulation(), progress);
  if (controls_.attractor || (tracked_ && tracked_->piloted)) {
    notice_push();
  } else {
    checks_.take_baseline(simulation(), progress);
  }
  for (const Run& run : runs_) {
    run.simulation->set_rescue_share(controls_.rescue_share);
    steer(*run.simulation, dt);
  }
  monitor_.time_step(simulation(), dt, controls_.drawing_seconds, progress);
  playback_.set_steps(playback_.steps() + 1);
  runs_.main().observer.follow(simulation(), controls_.view);
}

void Session::step(Progress& progress, std::optional<double> dt) {
  if (is_playing_back())
    return show_file((playback_.playlist().opened + 1) % playback_.playlist().files.size());
  if (runs_.are_in_step()) {
    const double length = dt.value_or(*simulation().scene().dt);
    step_main(length, progress);
    runs_.step_second(length, controls_.view, progress);
  } else {
    runs_.step_second(std::nullopt, controls_.view, progress);
  }
  monitor_.notice_step();
  checks_.notice_step();
}

void Session::observe(bool throttled, Progress& progress) {
  // A pause may have come between the steps of the two runs.
  if (!throttled && !runs_.are_in_step()) runs_.step_second(std::nullopt, controls_.view, progress);
  const Stopwatch watch;
  playback_.set_budget(controls_.timeline_bytes);
  keep(throttled);
  const bool on_show = controls_.rotation_curve_of || second() != nullptr;
  if (runs_.are_in_step()) monitor_.update_history(simulation(), second(), on_show, throttled, progress);
  checks_.check_energy(simulation(), throttled, progress);
  if (controls_.rotation_curve_of) {
    const std::size_t last = simulation().identities()->galaxy.back();
    monitor_.update_rotation_curves(simulation(), std::min(*controls_.rotation_curve_of, last), throttled);
  }
  if (controls_.surveys_box && input_.scene.cosmology.expands() && runs_.are_in_step())
    monitor_.update_surveys(simulation(), second(), throttled);
  for (Run& run : runs_)
    run.observer.refresh(*run.simulation, controls_.view, controls_.aspect, throttled, progress);
  if (throttled) monitor_.add_measuring_time(watch.seconds());
}

std::vector<std::string> Session::all_warnings() const {
  std::vector<std::string> all = input_warnings_;
  all.insert(all.end(), warnings_.begin(), warnings_.end());
  for (const std::optional<std::string>& warning : {checks_.force_warning(), checks_.energy_warning()}) {
    if (warning && !is_playing_back()) all.push_back(*warning);
  }
  return all;
}

io::Notes Session::save(const io::Path& path, const View& view) {
  return save_recorded_run(path, simulation(), view, 0, true, {checks_.baseline(), OutputMarks()});
}

Report Session::report() {
  for (Run& run : runs_) {
    run.simulation->finish();
    run.observer.collect_trails(*run.simulation);
  }
  Simulation& main = simulation();
  const auto subject_of = [&](const Run& run) {
    render::Subject subject = run.observer.subject(*run.simulation);
    subject.paint = brush_.paint();
    return subject;
  };
  Report report{subject_of(runs_.main()), input_,        main.device(), main.time(), playback_.steps(),
                monitor_.force_seconds(), all_warnings()};
  if (const Run* const run = runs_.second()) {
    report.variant = variant_of(run->simulation->scene(), runs_.are_two_universes());
    report.variant_subject = subject_of(*run);
  }
  report.scales = scales_;
  report.step_counts = main.step_counts();
  report.history = monitor_.history();
  report.surveys = monitor_.surveys();
  report.rotation = monitor_.rotation();
  report.bookmarks =
      std::make_shared<const std::vector<Timeline::Bookmark>>(playback_.timeline().bookmarks());
  report.timeline_bytes = playback_.timeline().bytes();
  report.tracked = tracked_;
  if (report.tracked) {
    const auto record_in = [&, row = static_cast<std::uint32_t>(report.tracked->index)](const Array& array) {
      return main.sample(array, {&row, 1})->fetch_all()[0];
    };
    report.tracked->place = report.subject.place_of(record_in(main.position_records()));
    report.tracked->velocity = main.frame().speed * Vec3(record_in(main.velocity_records()));
  }
  report.files_in_series = playback_.playlist().files.size();
  report.playing_back = is_playing_back();
  report.columns = main.constant_columns();
  if (main.scene().gas.model == GasModel::galactic) components_ = render::components_of(*report.columns);
  report.components = components_;
  report.dark_matter_removed = removed_ != nullptr;
  report.has_dark_matter =
      removed_ || !main.halo_shapes().empty() || std::ranges::count(components_, Component::halo) > 0;
  return report;
}

void Session::reconfigure(const Scene& scene) {
  const double old_box = input_.scene.periodic;
  simulation().reconfigure(scene);
  input_.scene = simulation().scene();
  warnings_.clear();
  notice_new_state();
  for (Run& run : runs_) run.observer.notice_change(scene.periodic != old_box);
  runs_.match_physics();
}

void Session::recover_on_cpu() {
  runs_.join();
  monitor_.abandon_transfers();
  runs_.main().observer.notice_change(true);
  const std::int64_t reached = simulation().steps();
  simulation().recover_on_cpu();
  const std::int64_t lost = reached - simulation().steps();
  if (!is_playing_back()) playback_.set_steps(std::max<std::int64_t>(playback_.steps() - lost, 0));
  input_.scene = simulation().scene();
  monitor_.forget_after(simulation());
  notice_new_state();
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
  Run beside = first_run(right, progress);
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
