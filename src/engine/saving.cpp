#include "sombrero/engine/saving.h"

#include "engine/recorded_run.h"
#include "physics/external_potentials.h"

namespace sombrero {
namespace {

/// That of everything that pulls on each particle. The next step starts from the same forces, so finding them
/// changes nothing, and seldom costs anything. Empty if the run was interrupted in them or is out of memory,
/// since it must still be saved at once.
std::vector<double> potentials_of(Simulation& simulation, const Snapshot& now) try {
  if (simulation.forces_were_cut_short()) return {};
  const std::vector<glm::dvec4> forces = simulation.forces();
  std::vector<double> potentials =
      ExternalPotentials(simulation.scene(), now.halos).potentials_at(now.particles.position, now.time);
  for (std::size_t i = 0; i < forces.size(); ++i) potentials[i] += forces[i].w;
  return potentials;
} catch (const std::bad_alloc&) {
  return {};
}

}  // namespace

io::FileFormat format_for_saving(const io::Path& path) {
  const std::string ending = io::ending_of(path);
  if (ending == ".toml" || ending == ".png" || ending == ".mp4")
    throw InputError("{}: particles are saved as .hdf5, .gadget, .tipsy or .csv", path.string());
  return io::format_named_by(path).value_or(io::FileFormat::table);
}

io::Notes save_run(const io::Path& path, Simulation& simulation, const View& view,
                   std::int64_t snapshots_written) {
  return save_recorded_run(path, simulation, view, snapshots_written, false, RunRecord());
}

io::Notes save_recorded_run(const io::Path& path, Simulation& simulation, const View& view,
                            std::int64_t snapshots_written, bool stars_together, const RunRecord& record) {
  const io::FileFormat format = format_for_saving(path);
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
  const bool wants_potentials = format == io::FileFormat::hdf5;
  const std::vector<double> potentials =
      wants_potentials ? potentials_of(simulation, now) : std::vector<double>();
  io::Notes notes = io::write_particles_with(path, format, scene, now, {stars_together, potentials});
  if (wants_potentials && potentials.empty())
    notes.emplace_back("the last force evaluation did not finish, so the potentials are left out");
  return notes;
}

}  // namespace sombrero
