#pragma once

#include <set>

#include "analysis/earlier_run.h"
#include "cli/common.h"
#include "engine/recorded_run.h"
#include "sombrero/engine/diagnostics_log.h"

namespace sombrero::cli {

/// All that `run` writes: the log, numbered snapshots, the checkpoint, and the last state.
class RunOutputs {
 public:
  /// Checks every file's name before any work is done, and keeps other runs off them.
  RunOutputs(const Options& options, const Source& input);

  /// Moves an earlier run's files aside, and starts the log of a run of so many steps. Writes the first
  /// snapshot, unless this run resumes an earlier one. Saved runs will hold `energy`.
  void begin(Simulation& simulation, std::int64_t steps, const std::optional<EnergyBaseline>& energy);
  void after_step(Simulation& simulation, const Schedule::Step& step);
  /// Writes the checkpoint and --output. A failure of one does not keep the other from being tried, and if
  /// neither then holds a saved run, one is saved elsewhere.
  void end(Simulation& simulation);
  /// The same when the run has failed. Returns a sentence on where the state is, if anywhere. One that
  /// `can_go_on` is saved even if no file was named for it.
  std::string rescue(Simulation& simulation, bool can_go_on);

  [[nodiscard]] std::int64_t snapshots_written() const { return snapshots_written_; }

 private:
  void claim_names(bool resumes);
  void clear_earlier_run(Simulation& simulation) const;
  void write_log(Simulation& simulation);
  void save(const io::Path& path, Simulation& simulation, const OutputMarks& marks);
  void save_snapshot(Simulation& simulation);
  /// Returns the failures. With any, or if it `must_keep` the run, it also tries elsewhere.
  std::vector<std::string> save_last_state(Simulation& simulation, bool must_keep);
  [[nodiscard]] std::string report_of(std::vector<std::string> failures) const;

  const Options& options_;
  RunPlace start_;
  OwnFiles resumed_file_;
  std::vector<io::OutputLock> locks_;
  std::optional<EnergyBaseline> energy_;
  OutputMarks marks_;
  std::optional<DiagnosticsLog> log_;
  std::int64_t log_every_ = 0;  // 0 when there is no log to write
  std::int64_t next_snapshot_ = 0;
  std::int64_t snapshots_written_ = 0;
  Stopwatch since_checkpoint_;
  std::vector<std::string> holding_last_state_;
  std::set<std::string> said_;
};

}  // namespace sombrero::cli
