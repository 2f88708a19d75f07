#pragma once

#include <memory>

#include "sombrero/engine/simulation.h"
#include "sombrero/io/files.h"

namespace sombrero {

/// What a SCENE argument names: a preset, a scene file, a particle file or a saved run.
struct Source {
  std::string name;
  Scene scene;
  std::shared_ptr<Snapshot> particles;     // null when the scene generates them
  std::vector<std::string> notes;          // what was assumed, to tell the user
  std::vector<io::Path> files;             // all that were read, the named one first
  std::vector<std::string> warnings = {};  // inconsistencies that may make the result wrong
  /// Those that a particle file came with, whose times are on that file's clock.
  std::vector<AnalyticPotential> file_potentials = {};
};

/// A folder means the first snapshot of its series, and "snap" means the parts snap.0, snap.1... `columns`
/// overrides a text table's header. Throws InputError.
Source open_source(const std::string& name, std::string_view columns = "");

/// The starting state for `source.scene`. Fills in the scene's softening and time step if they are on auto. A
/// file's particles are thinned if the scene asks for fewer, and are moved out rather than copied if the
/// source is their only owner.
Snapshot start_of(Source& source, Progress& progress = Progress::unwatched());

/// Both call start_of(), and start a simulation from the result.
Simulation start_simulation(Source source, Progress& progress = Progress::unwatched());
Simulation start_simulation(const Scene& scene, Progress& progress = Progress::unwatched());

}  // namespace sombrero
