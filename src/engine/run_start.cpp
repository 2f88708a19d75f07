#include "engine/run_start.h"

#include "engine/cosmic_start.h"
#include "engine/fitting.h"
#include "engine/step_check.h"
#include "scene/particle_softening.h"
#include "scene/solver_state.h"

namespace sombrero {
namespace {

/// What a run takes over from the saved run that it resumes.
struct Inheritance {
  RunHistory history;
  RunFiles files;
};

/// With other particles it is a new run, which has written nothing yet. With other physics it continues its
/// log and snapshots, but has another energy, and may not replace the saved run.
Inheritance inheritance_of(const Source& source) {
  Inheritance result;
  const SolverState* const saved = source.particles ? source.particles->solver.get() : nullptr;
  if (saved == nullptr) return result;
  result.history.snapshots_written = saved->snapshots_written;
  if (source.scene.particles != std::ssize(source.particles->particles) ||
      !saved->describes(*source.particles))
    return result;

  RunRecord& record = result.history.record = saved->record;
  const bool has_same_physics = saved->suits(source.scene);
  if (!has_same_physics) record.energy.reset();
  if (source.files.empty()) return result;
  const FileFingerprint file = FileFingerprint::of(source.files.front());
  if (record.outputs && record.outputs->last_snapshot == OutputMarks::kThisFile)
    record.outputs->last_snapshot = file.fingerprint;
  if (has_same_physics) result.files.resumed = file;
  return result;
}

}  // namespace

Snapshot start_and_say(Source& source, const Say& say, Progress& progress) {
  const auto say_messages = [&] {
    for (const std::string& note : std::exchange(source.notes, {})) say("note", note);
    for (const std::string& warning : std::exchange(source.warnings, {})) say("warning", warning);
  };
  const Scene given = source.scene;
  adopt_cosmology(source);
  // These come first, since a refusal may follow from what the reader assumed.
  say_messages();
  const bool has_softenings =
      source.particles && !source.particles->particles.optional_column(kSofteningColumn).empty();
  Snapshot start = start_of(source, progress);
  for (std::string& note : describe_fitting(given, source.scene, start.particles, has_softenings))
    source.notes.push_back(std::move(note));
  say_messages();
  return start;
}

StartedRun start_run(Source& source, const StartOptions& options, Progress& progress) {
  const bool fits_step = !source.scene.dt;
  Inheritance inherited = inheritance_of(source);
  Snapshot start = options.say ? start_and_say(source, options.say, progress) : start_of(source, progress);
  if (options.inspect) options.inspect(start);
  Simulation simulation(source.scene, std::move(start));
  simulation.files() = std::move(inherited.files);
  if (fits_step && options.will_step) {
    const double fitted = *simulation.scene().dt;
    shorten_fitted_step(simulation, progress);
    const double dt = *simulation.scene().dt;
    if (dt != fitted && options.say)
      options.say("note",
                  fmt::format("dt = {} instead, fitted to the largest acceleration of any particle", dt));
  }
  return {std::move(simulation), inherited.history};
}

Simulation start_simulation(Source source, Progress& progress) {
  return start_run(source, {}, progress).simulation;
}

Simulation start_simulation(const Scene& scene, Progress& progress) {
  return start_simulation(Source{"the scene", scene}, progress);
}

}  // namespace sombrero
