#pragma once

// Moving an earlier run's files out of a new one's way.

#include "io/safekeeping/earlier_files.h"
#include "scene/run_record.h"
#include "sombrero/engine/simulation.h"

namespace sombrero {

/// The files that a run writes. Each may be empty.
struct OutputPaths {
  io::Path checkpoint, log, output;
  io::Path snapshots;  // out/snap.hdf5 stands for out/snap_000.hdf5 and so on
};

/// Where a run stands as it starts to write.
struct RunPlace {
  std::vector<io::Path> inputs;
  std::int64_t next_snapshot = 0;
  std::optional<OutputMarks> marks;
};

/// Each checkpoint, log and snapshot that a run would replace or mix with, and with them the earlier output.
/// What leads up to a resumed run is not among them, nor are its inputs. An output that is alone stays until
/// saving replaces it.
class EarlierRun {
 public:
  EarlierRun(const OutputPaths& wanted, const RunPlace& place, Simulation& simulation);

  /// With those that belong to them, such as TIPSY's ids.
  [[nodiscard]] std::vector<io::Path> files() const;
  /// Such as "checkpoint, log, 3 snapshots".
  [[nodiscard]] std::string description() const;
  /// The file to resume that run from, or empty.
  [[nodiscard]] io::Path saved_run() const;

  // Both throw InputError if they fail.
  void move_to(const io::AsideFolders& aside) const;
  void remove() const;

 private:
  io::Path checkpoint_, log_, output_;  // each is empty unless it is in the way
  bool log_stays_ = false;              // a resumed run goes on with it, and drops its later rows
  std::vector<io::Path> snapshots_;
};

}  // namespace sombrero
