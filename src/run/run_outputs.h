#pragma once

#include <set>

#include "io/safekeeping/output_lock.h"
#include "run/run.h"
#include "sombrero/engine/diagnostics_log.h"
#include "sombrero/engine/run.h"

namespace sombrero {

/// How RunOutputs words its messages for one front end.
struct OutputMessages {
  Say say;
  /// Whether settings are named as the command line's options: --log-every for log_every.
  bool names_options = false;
  /// If given, a note says how to resume a run that was moved aside, from that file and with those outputs.
  std::function<std::string(const io::Path& saved_run, const OutputSettings& outputs)> resume_command;
};

/// All that a run writes: the log, numbered snapshots, the checkpoint, and the last state.
class RunOutputs : private StepObserver {
 public:
  /// Checks the settings and locks every file. It comes before the Run starts, which may take long.
  RunOutputs(OutputSettings settings, const Source& source, OutputMessages messages);

  /// As Run::complete(), with these outputs as the first observer. An earlier run's files are moved aside
  /// first. If the run fails on the way, its last good state is saved, and the Failure says where.
  RunSummary complete(Run& run, const StepPlan& plan, StepObservers observers, Progress& progress);

  [[nodiscard]] std::int64_t snapshots_written() const { return snapshots_written_; }

 private:
  [[nodiscard]] std::string name_for(std::string_view setting) const;
  void check_settings() const;
  void check_sky(const Scene& scene) const;
  void lock_files(const SolverState* resumed);

  /// Starts the log of a run of so many steps, and writes the first snapshot unless the run is resumed.
  void begin(std::int64_t steps);
  void clear_earlier_run() const;
  [[nodiscard]] std::int64_t steps_until_due(const Simulation& simulation) const override;
  void after_step(Simulation& simulation, PlannedStep& step, Progress& progress) override;
  void write_log();
  void save(const io::Path& path);
  void save_snapshot();

  /// Writes the checkpoint and the output, and returns the failures. If one fails and neither holds a saved
  /// run, or if `must_keep` and neither was named, the run is saved elsewhere.
  std::vector<std::string> save_last_state(bool must_keep);
  /// The same for a run that has failed. It throws Failure, with the cause and where the state is.
  [[noreturn]] void rescue(const std::string& cause, bool must_keep);
  [[nodiscard]] std::string describe_failures(std::vector<std::string> failures) const;

  OutputSettings settings_;
  OutputMessages messages_;
  std::vector<io::Path> inputs_;
  std::vector<io::OutputLock> locks_;
  Run* run_ = nullptr;  // during complete()
  std::optional<DiagnosticsLog> log_;
  std::int64_t log_every_ = 0;  // 0 when there is no log to write
  std::int64_t snapshots_written_ = 0;
  Stopwatch since_checkpoint_;
  std::vector<std::string> holding_last_state_;
  std::set<std::string> notes_said_;
};

}  // namespace sombrero
