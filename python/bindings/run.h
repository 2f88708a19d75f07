#pragma once

#include "compute/gl/context.h"
#include "engine/checkpoint.h"
#include "studio/shown_run.h"
#include "support.h"

namespace sombrero::python {

/// The library's Run with its picture, guarded against threads that cannot reach its GPU. The caller lets one
/// thread at a time use it, and needs no GIL for any of this.
class Run {
 public:
  Run(Source& source, Progress& progress);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  /// Throws Failure if it is on a GPU that this thread cannot reach.
  Simulation& simulation() { return run().simulation(); }
  /// For what is kept in main memory.
  [[nodiscard]] const Simulation& described() const { return shown_->simulation(); }
  /// A GPU sends it once for each state, however many columns are read.
  Checkpoint state_in_main_memory();
  studio::Observer& observer() { return shown_->observer; }
  [[nodiscard]] const render::Stage& stage() const { return stage_; }

  /// Follows the plan, but returns early after some `seconds`, or with true at the end of one of its
  /// intervals.
  bool advance(const StepPlan& plan, double seconds, Progress& progress);
  /// Says what is wrong with the steps so far.
  void check(Progress& progress) { run().check_energy(false, progress); }

  // These change nothing if they throw.
  void reconfigure(const Scene& scene);
  /// Goes on from an edited saved_state().
  void replace(Snapshot state, bool has_new_rows, std::optional<Scene> scene = {});
  void edit(const ParticleEdits& edits);
  void add(Particles more);

  void save(const io::Path& path, bool overwrite, bool sky);

 private:
  /// Throws as simulation() does.
  sombrero::Run& run();

  render::Stage stage_;
  std::optional<Checkpoint> downloaded_;
  std::weak_ptr<DeviceArray> downloaded_velocities_;  // every change of state makes new ones on a GPU

  std::unique_ptr<studio::ShownRun> shown_;   // all that may hold a GPU's objects
  std::size_t thread_ = gl::thread_serial();  // whose context holds a GPU's arrays
};

}  // namespace sombrero::python
