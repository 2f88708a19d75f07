#pragma once

// Moving an earlier run's files out of a new one's way.

#include "io/safekeeping/earlier_files.h"
#include "run/run.h"
#include "sombrero/engine/run.h"

namespace sombrero {

/// The checkpoint, log and snapshots that a run would replace or mix with, and the earlier output with them.
/// A resumed run's own past is not among them, nor are its inputs. If only the output is in the way, it stays
/// until saving replaces it.
class EarlierRun {
 public:
  EarlierRun(const OutputSettings& wanted, const std::vector<io::Path>& inputs, Run& run);

  /// With their companion files, such as TIPSY's ids.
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
  bool log_stays_ = false;              // a resumed run continues it, and drops its later rows
  std::vector<io::Path> snapshots_;
};

}  // namespace sombrero
