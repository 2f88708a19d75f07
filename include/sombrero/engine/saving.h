#pragma once

#include "sombrero/engine/simulation.h"
#include "sombrero/io/particle_file.h"

namespace sombrero {

/// The format that the ending names, or else a table. Throws InputError for any other format's ending.
io::FileFormat format_for_saving(const io::Path& path);

/// Writes the current state atomically, and returns notes for the user. An HDF5 file is a saved run: it holds
/// the scene, with `view`, and the solver's state. A resumed run continues its snapshot numbering from
/// `snapshots_written`. Throws InputError if the file cannot be created, and Failure if writing fails.
///
/// An existing file of that name is kept in earlier-runs/N beside it, unless this simulation saved it or was
/// resumed from it. A file that another run is writing is refused.
io::Notes save_run(const io::Path& path, Simulation& simulation, const View& view,
                   std::int64_t snapshots_written = 0);
/// Like save_run(), but an existing file is not kept.
io::Notes overwrite_with_run(const io::Path& path, Simulation& simulation, const View& view);

}  // namespace sombrero
