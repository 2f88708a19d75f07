#pragma once

#include <thread>

#include "analysis/run_watch.h"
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

  /// Takes up to `count` steps, the last of which ends at `until`, and returns early after some `seconds`.
  void advance(std::int64_t count, std::optional<double> until, double seconds, Progress& progress);
  /// Says what is wrong with the steps so far.
  void check(Progress& progress);

  // These change nothing if they throw.
  void reconfigure(const Scene& scene);
  /// Goes on from an edited saved_state().
  void replace(Snapshot state, bool has_new_rows);
  void add(Particles more);

  void save(const io::Path& path);

 private:
  /// What may hold a GPU's objects.
  struct Held {
    Simulation simulation;
    studio::Observer observer;
  };

  void notice_change(bool jumped);

  RunWatch watch_;
  render::Stage stage_;
  std::unique_ptr<Held> held_;
  std::thread::id thread_ = std::this_thread::get_id();  // whose context holds a GPU's arrays
  bool is_checked_ = false;
};

}  // namespace sombrero::python
