#pragma once

#include "sombrero/engine/simulation.h"
#include "sombrero/io/particle_file.h"

namespace sombrero {

/// The format that the ending names, or else a table. Throws InputError for any other format's ending.
io::FileFormat format_for_saving(const io::Path& path);

/// Writes the present state whole or not at all, and returns what to tell the user. HDF5 is a saved run: it
/// holds the scene, with `view`, and the solver's state. `snapshots_written` is where a resumed run's
/// numbered snapshots go on from. Throws InputError if the file cannot be created, and Failure if writing
/// fails.
///
/// A file of that name is kept in earlier-runs/N beside it, unless this simulation saved it or was resumed
/// from it. One that a live run is writing is refused.
io::Notes save_run(const io::Path& path, Simulation& simulation, const View& view,
                   std::int64_t snapshots_written = 0);
/// The same, but whatever the file held is not kept.
io::Notes overwrite_with_run(const io::Path& path, Simulation& simulation, const View& view);

}  // namespace sombrero
