#pragma once

#include <thread>

#include "analysis/run_watch.h"
#include "engine/recorded_run.h"
#include "engine/step_plan.h"
#include "studio/observer.h"
#include "support.h"

namespace sombrero::python {

/// A simulation with its checks and its camera, started and stepped as the command line's is. The caller lets
/// one thread at a time use it, and needs no GIL for any of this.
class Run {
 public:
  Run(Source& source, Progress& progress);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  /// Throws Failure if it is on a GPU that this thread cannot reach.
  Simulation& simulation();
  /// For what is kept in main memory.
  [[nodiscard]] const Simulation& described() const { return held_->simulation; }
  studio::Observer& observer() { return held_->observer; }
  [[nodiscard]] const render::Stage& stage() const { return stage_; }

  /// Takes up to `count` steps of the plan. It returns early after some `seconds`, at the plan's end, and
  /// with true at the end of one of its intervals.
  bool advance(std::int64_t count, const StepPlan& plan, double seconds, Progress& progress);
  /// Says what is wrong with the steps so far.
  void check(Progress& progress);

  // These change nothing if they throw.
  void reconfigure(const Scene& scene);
  /// Goes on from an edited saved_state().
  void replace(Snapshot state, bool has_new_rows);
  void add(Particles more);

  void save(const io::Path& path, bool overwrite);

 private:
  /// What may hold a GPU's objects.
  struct Held {
    Simulation simulation;
    studio::Observer observer;
  };

  void notice_change(bool jumped);

  RunWatch watch_;
  OwnFiles resumed_file_;  // until the run is changed, after which that file is another run's
  // Handed on in saved runs, so that the command line can go on with its own log and snapshots.
  std::optional<OutputMarks> marks_;
  std::int64_t snapshots_written_ = 0;
  render::Stage stage_;
  std::unique_ptr<Held> held_;
  std::thread::id thread_ = std::this_thread::get_id();  // whose context holds a GPU's arrays
  bool is_checked_ = false;
};

}  // namespace sombrero::python
