#include "run/run.h"

#include <array>

#include "engine/particle_edits.h"
#include "io/scene/user_files.h"
#include "platform/text.h"
#include "platform/user_folders.h"
#include "scene/magnitudes.h"
#include "scene/test_particles.h"

namespace sombrero {

Run::Run(Source& source, const StartOptions& options, Progress& progress)
    : Run(start_run(source, options, progress),
          source.files.empty() ? io::Path(source.name) : source.files[0], options.say) {}

Run::Run(StartedRun started, const io::Path& scene_file, Say say)
    : simulation_(std::move(started.simulation)),
      history_(started.history),
      name_(scene_file.stem().string()),
      say_(std::move(say)) {
  restart_checks();
  checks_.resume(history_.record.energy);
}

PlannedStep Run::advance(const StepPlan& plan, StepObservers observers, Progress& progress) {
  is_completing_ = false;
  checks_.defer_samples(!plan.waits_for_gpu);
  observers.push_back(this);
  return follow_plan(simulation_, plan, observers, progress);
}

RunSummary Run::complete(const StepPlan& plan, StepObservers observers, Progress& progress) {
  checks_.defer_samples(false);
  check_start(progress);
  is_completing_ = true;
  observers.push_back(this);
  const std::int64_t first_step = simulation_.steps();
  const Stopwatch watch;
  try {
    follow_plan(simulation_, plan, observers, progress);
  } catch (const Cancelled&) {
    throw Failure("interrupted after {} steps, at time {:g}", simulation_.steps() - first_step,
                  simulation_.time());
  }
  return {simulation_.steps() - first_step, watch.seconds(), check_end()};
}

void Run::recover_on_cpu(StepObservers observers) {
  observers.push_back(this);
  recover_from_gpu_failure(simulation_, observers);
}

bool Run::reconfigure(const Scene& scene) {
  Scene with_old_view = scene;
  with_old_view.view = simulation_.scene().view;
  const bool changes_physics = with_old_view != simulation_.scene();
  require_usable_magnitudes(scene);
  simulation_.reconfigure(scene);
  if (!changes_physics) return false;
  simulation_.files().resumed = {};
  settings_warnings_.clear();
  restart_checks();
  return true;
}

void Run::replace(Simulation simulation) {
  simulation_ = std::move(simulation);
  notice_new_particles();
}

void Run::edit(const ParticleEdits& edits) {
  if (!simulation_.edit(edits)) {
    Snapshot state = simulation_.saved_state();
    edits.apply_to(state.particles);
    Scene scene = scene_for_masses(simulation_.scene(), state.particles.mass, !state.halos.empty());
    Simulation edited(std::move(scene), std::move(state));
    edited.files() = simulation_.files();
    return replace(std::move(edited));
  }
  // Without gas, no warning about the settings depends on the velocities.
  const bool stays_checked =
      start_is_checked_ && edits.has_only_velocities() && !simulation_.scene().gas.flows();
  notice_new_particles();
  start_is_checked_ = stays_checked;
}

void Run::notice_new_particles() {
  notice_push();
  restart_checks();
}

void Run::notice_push() {
  simulation_.files().resumed = {};
  history_ = {};
  checks_.notice_push();
}

io::Notes Run::save(const io::Path& path, const View& view, const SaveOptions& options) {
  history_.record.energy = checks_.baseline();
  return save_recorded_run(path, simulation_, view, history_, options);
}

io::Path Run::save_elsewhere(const std::function<void(const io::Path&)>& write) const {
  constexpr std::size_t kMaxStemBytes = 200;
  const std::string name = cut_short(name_, kMaxStemBytes) + "-interrupted.hdf5";
  const std::array<std::function<io::Path()>, 3> folders = {
      [] { return io::Path(); },
      [] {
        platform::create_private_folders(io::state_folder());
        return io::state_folder();
      },
      [] { return std::filesystem::temp_directory_path(); }};
  std::string first_failure;
  for (const auto& folder : folders) {
    try {
      io::Path path = io::unused_path(folder() / name);
      write(path);
      return path;
    } catch (const GpuFailure&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (first_failure.empty()) first_failure = error.what();
    }
  }
  throw Failure("The run could not be saved anywhere else: {}", first_failure);
}

void Run::rescue(const std::exception& failure) {
  if (dynamic_cast<const GpuFailure*>(&failure) != nullptr) recover_on_cpu();
  const io::Path saved = save_elsewhere([&](const io::Path& path) { save(path, simulation_.scene().view); });
  throw Failure("{}. The last good state is in {}", failure.what(), saved.string());
}

}  // namespace sombrero
