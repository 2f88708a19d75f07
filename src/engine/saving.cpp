#include "sombrero/engine/saving.h"

#include "engine/propagator.h"
#include "engine/recorded_run.h"
#include "engine/table_ending.h"
#include "io/links.h"
#include "io/safekeeping/earlier_files.h"
#include "io/safekeeping/fingerprint.h"
#include "io/safekeeping/output_lock.h"
#include "scene/missing_field.h"
#include "scene/solver_state.h"

namespace sombrero {
namespace {

/// Each particle's total potential. The next step starts from the same force evaluation, so this changes
/// nothing, and seldom costs anything. Empty if that evaluation was interrupted or memory has run out, since
/// the run must still be saved at once.
std::vector<double> potentials_of(Simulation& simulation) try {
  if (simulation.propagator().forces().was_interrupted()) return {};
  const std::vector<glm::dvec4> forces = simulation.forces();
  std::vector<double> potentials(forces.size());
  for (std::size_t i = 0; i < forces.size(); ++i) potentials[i] = forces[i].w;
  return potentials;
} catch (const std::bad_alloc&) {
  return {};
}

}  // namespace

RunFiles& Simulation::files() {
  if (!files_) files_ = std::make_shared<RunFiles>();
  return *files_;
}

FileFingerprint FileFingerprint::of(const io::Path& path) {
  return {io::resolved(path).string(), io::fingerprint_of_file(path)};
}

bool RunFiles::contains(const io::Path& path) const {
  const FileFingerprint file = FileFingerprint::of(path);
  const auto own = saved.find(file.path);
  return file.fingerprint != 0 &&
         (file == resumed || (own != saved.end() && own->second == file.fingerprint));
}

void RunFiles::add(const io::Path& path) {
  const FileFingerprint file = FileFingerprint::of(path);
  saved[file.path] = file.fingerprint;
}

io::FileFormat format_for_saving(const io::Path& path) {
  if (!io::format_named_by(path)) require_table_ending(path, ".hdf5, .gadget, .tipsy or .csv");
  return io::format_named_by(path).value_or(io::FileFormat::table);
}

io::Notes save_run(const io::Path& path, Simulation& simulation, const View& view,
                   std::int64_t snapshots_written) {
  return save_recorded_run(path, simulation, view, {RunRecord(), snapshots_written}, {});
}

io::Notes overwrite_with_run(const io::Path& path, Simulation& simulation, const View& view) {
  return save_recorded_run(path, simulation, view, {RunRecord()}, {.overwrite = true});
}

io::Notes save_recorded_run(const io::Path& path, Simulation& simulation, const View& view,
                            const RunHistory& history, const SaveOptions& options) {
  const io::FileFormat format = format_for_saving(path);
  const io::OutputLock lock(path);
  Scene scene = simulation.scene();
  scene.view = view;
  const Snapshot now = format == io::FileFormat::hdf5 ? simulation.saved_state() : simulation.snapshot();
  if (now.solver) {
    now.solver->snapshots_written = history.snapshots_written;
    now.solver->record = history.record;
    if (scene.external) {
      // The file may be opened without the external field, on which both of these depend.
      now.solver->record.energy.reset();
      now.solver->store.set(kAccelerations, nullptr);
    }
  }
  const bool wants_potentials = format == io::FileFormat::hdf5 && !lacks_field(scene);
  const std::vector<double> potentials = wants_potentials ? potentials_of(simulation) : std::vector<double>();
  io::Notes notes = io::keeping_earlier(
      io::files_written(path, format), options.overwrite || simulation.files().contains(path), [&] {
        return io::write_particles(path, format, scene, now,
                                   {options.stars_together, potentials, options.sky});
      });
  simulation.files().add(path);
  if (wants_potentials && potentials.empty())
    notes.emplace_back("the last force evaluation did not finish, so the potentials are left out");
  return notes;
}

}  // namespace sombrero
