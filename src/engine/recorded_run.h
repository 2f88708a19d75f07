#pragma once

// Handing a RunRecord on from one part of a run to the next.

#include <map>

#include "scene/solver_state.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/saving.h"

namespace sombrero {

/// The fingerprints, by path, of the files that hold a run's earlier states. save_run() replaces those.
using OwnFiles = std::map<std::string, std::uint64_t>;

struct RunFiles {
  OwnFiles own;
};

/// As save_run(), with WriteOptions::stars_together. Only HDF5 holds the record.
io::Notes save_recorded_run(const io::Path& path, Simulation& simulation, const View& view,
                            std::int64_t snapshots_written, bool stars_together, const RunRecord& record,
                            bool overwrite = false);

/// Whether the file is still as this run saved it, or was resumed from it.
bool is_own_file(const io::Path& path, Simulation& simulation);
/// Lets saving replace the file as it now is.
void adopt_file(const io::Path& path, Simulation& simulation);
/// The saved run that the source opened, if its particles and physics are unchanged. Call it before
/// start_of().
OwnFiles resumed_file_of(const Source& source);

/// As much of a saved run's record as holds under the source's scene. Other particles make a new run, which
/// has written nothing yet, and other physics has another energy.
RunRecord record_of(const Source& source);

}  // namespace sombrero
