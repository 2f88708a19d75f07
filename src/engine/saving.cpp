#include "sombrero/engine/saving.h"

#include "engine/recorded_run.h"
#include "engine/table_ending.h"
#include "io/links.h"
#include "io/safekeeping/earlier_files.h"
#include "io/safekeeping/fingerprint.h"
#include "io/safekeeping/output_lock.h"
#include "scene/missing_field.h"

namespace sombrero {
namespace {

/// That of everything that pulls on each particle. The next step starts from the same forces, so finding them
/// changes nothing, and seldom costs anything. Empty if the run was interrupted in them or is out of memory,
/// since it must still be saved at once.
std::vector<double> potentials_of(Simulation& simulation) try {
  if (simulation.forces_were_cut_short()) return {};
  const std::vector<glm::dvec4> forces = simulation.forces();
  std::vector<double> potentials(forces.size());
  for (std::size_t i = 0; i < forces.size(); ++i) potentials[i] = forces[i].w;
  return potentials;
} catch (const std::bad_alloc&) {
  return {};
}

/// Null unless the source is a saved run with the particles that it was saved with.
const SolverState* resumed_state_of(const Source& source) {
  const SolverState* const saved = source.particles ? source.particles->solver.get() : nullptr;
  const bool is_whole = saved != nullptr &&
                        source.scene.particles == std::ssize(source.particles->particles) &&
                        saved->describes(*source.particles);
  return is_whole ? saved : nullptr;
}

}  // namespace

RunFiles& Simulation::files() {
  if (!files_) files_ = std::make_shared<RunFiles>();
  return *files_;
}

RunRecord record_of(const Source& source) {
  const SolverState* const saved = resumed_state_of(source);
  if (saved == nullptr) return {.outputs = OutputMarks()};
  RunRecord record = saved->record;
  if (!saved->suits(source.scene)) record.energy.reset();
  if (record.outputs && record.outputs->last_snapshot == OutputMarks::kThisFile && !source.files.empty())
    record.outputs->last_snapshot = io::fingerprint_of_file(source.files.front());
  return record;
}

OwnFiles resumed_file_of(const Source& source) {
  const SolverState* const saved = resumed_state_of(source);
  if (saved == nullptr || !saved->suits(source.scene) || source.files.empty()) return {};
  return {{io::resolved(source.files.front()).string(), io::fingerprint_of_file(source.files.front())}};
}

bool is_own_file(const io::Path& path, Simulation& simulation) {
  const auto own = simulation.files().own.find(io::resolved(path).string());
  return own != simulation.files().own.end() && own->second != 0 &&
         own->second == io::fingerprint_of_file(path);
}

void adopt_file(const io::Path& path, Simulation& simulation) {
  simulation.files().own[io::resolved(path).string()] = io::fingerprint_of_file(path);
}

io::FileFormat format_for_saving(const io::Path& path) {
  if (!io::format_named_by(path)) require_table_ending(path, ".hdf5, .gadget, .tipsy or .csv");
  return io::format_named_by(path).value_or(io::FileFormat::table);
}

io::Notes save_run(const io::Path& path, Simulation& simulation, const View& view,
                   std::int64_t snapshots_written) {
  return save_recorded_run(path, simulation, view, snapshots_written, true, RunRecord());
}

io::Notes overwrite_with_run(const io::Path& path, Simulation& simulation, const View& view) {
  return save_recorded_run(path, simulation, view, 0, true, RunRecord(), true);
}

io::Notes save_recorded_run(const io::Path& path, Simulation& simulation, const View& view,
                            std::int64_t snapshots_written, bool stars_together, const RunRecord& record,
                            bool overwrite) {
  const io::FileFormat format = format_for_saving(path);
  const io::OutputLock lock(path);
  Scene scene = simulation.scene();
  scene.view = view;
  const Snapshot now = format == io::FileFormat::hdf5 ? simulation.saved_state() : simulation.snapshot();
  if (now.solver) {
    now.solver->snapshots_written = snapshots_written;
    now.solver->record = record;
    if (scene.external) {
      // It may be opened without the field, which is in both of these.
      now.solver->record.energy.reset();
      now.solver->accelerations.clear();
    }
  }
  const bool wants_potentials = format == io::FileFormat::hdf5 && !lacks_field(scene);
  const std::vector<double> potentials = wants_potentials ? potentials_of(simulation) : std::vector<double>();
  io::Notes notes =
      io::keeping_earlier(io::files_written(path, format), overwrite || is_own_file(path, simulation), [&] {
        return io::write_particles_with(path, format, scene, now, {stars_together, potentials});
      });
  adopt_file(path, simulation);
  if (wants_potentials && potentials.empty())
    notes.emplace_back("the last force evaluation did not finish, so the potentials are left out");
  return notes;
}

}  // namespace sombrero
