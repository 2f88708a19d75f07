#pragma once

#include "sombrero/engine/loading.h"

namespace sombrero {

/// The files that a run writes, as the options of `sombrero run` with the same names give them. A path that
/// is empty is not written.
struct OutputSettings {
  io::Path output;  // the last state

  io::Path log;
  std::optional<std::int64_t> log_every;  // steps; by default the log gets about 200 rows

  io::Path snapshots;  // out/snap.hdf5 stands for out/snap_000.hdf5 and so on
  std::optional<std::int64_t> snapshot_every;
  std::optional<double> snapshot_interval;  // steps are shortened to land on its multiples

  io::Path checkpoint;
  std::optional<std::int64_t> checkpoint_every;
  std::optional<double> checkpoint_seconds;  // 300 if neither is given

  bool overwrite = false;      // keeps no copy of another run's files
  bool stars_together = true;  // as in io::WriteOptions
  bool sky = false;            // likewise, for the output and the snapshots that are tables
};

struct RunSettings {
  // The run ends at whichever of these two comes first.
  std::optional<double> until;
  std::optional<std::int64_t> steps;

  OutputSettings outputs;
  std::function<void(Simulation&)> after_step;
  /// Takes "note" or "warning", and the message. By default they go to standard error.
  std::function<void(std::string_view kind, std::string_view message)> on_message;
};

/// Does what `sombrero run` does, with its checks, locks and outputs, and returns the simulation at its end.
/// A run that fails or is cancelled on the way is saved, and throws a Failure that says where.
Simulation run_scene(Source source, const RunSettings& settings, Progress& progress = Progress::unwatched());

}  // namespace sombrero
