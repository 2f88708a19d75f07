#pragma once

#include "analysis/self_checks.h"
#include "engine/run_loop.h"
#include "engine/run_start.h"

namespace sombrero {

/// What Run::complete() did.
struct RunSummary {
  std::int64_t steps = 0;
  double seconds = 0;  // of the loop alone
  double final_energy = 0;
};

/// A simulation with its self-checks and its history. The command line, Python, the library's run_scene()
/// and the window each start, step, recover and save one of these. A call that throws leaves it whole.
class Run : private StepObserver {
 public:
  /// As start_run(). Each warning of the checks also goes to `options.say` when it is found.
  Run(Source& source, const StartOptions& options, Progress& progress);
  /// A new run, which says nothing.
  explicit Run(Simulation simulation) : Run({std::move(simulation)}, {}, {}) {}

  Simulation& simulation() { return simulation_; }
  [[nodiscard]] const Simulation& simulation() const { return simulation_; }

  /// As follow_plan(), with the checks as the last observer.
  PlannedStep advance(const StepPlan& plan, StepObservers observers, Progress& progress);
  /// The same for a plan that is the whole run, so that the checks of its start and end are made too. If it
  /// is cancelled it throws Failure, which says how far the run got.
  RunSummary complete(const StepPlan& plan, StepObservers observers, Progress& progress);
  /// As recover_from_gpu_failure().
  void recover_on_cpu(StepObservers observers = {});

  // Changes between steps. After any of them, saving keeps a copy of the file that the run was resumed from.
  /// Returns whether more than the view has changed.
  bool reconfigure(const Scene& scene);
  /// Continues with other particles, as a run that has written nothing yet.
  void replace(Simulation simulation);
  /// The same, after these edits: in place if Simulation::edit() can make them.
  void edit(const ParticleEdits& edits);
  /// The same, after particles have been added to simulation().
  void notice_new_particles();
  /// The same, after only velocities have been edited.
  void notice_push();

  /// Which checks the steps include.
  struct EnabledChecks {
    bool forces = true;
    bool energy = true;
  };
  void enable_checks(EnabledChecks enabled) { enabled_ = enabled; }
  /// Checks the settings and the forces, unless that has been done since the last change.
  void check_start(Progress& progress);
  /// Returns the energy, and measures drift from it unless there is a baseline already.
  double follow_energy();
  /// Checks the energy, if a step has been taken since the last time. See SelfChecks::check_energy(). It also
  /// collects the samples that a plan which does not wait for the GPU has left there.
  void check_energy(bool throttled, Progress& progress);
  [[nodiscard]] const SelfChecks& checks() const { return checks_; }
  /// What the latest checks found.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// Its log and snapshots so far, which a saved run hands on to whichever program resumes it.
  RunHistory& history() { return history_; }
  /// As save_run(), with the history and the energy's baseline.
  io::Notes save(const io::Path& path, const View& view, const SaveOptions& options = {});
  /// For a run that must stop, and has no file of its own. Has `write` save SCENE-interrupted.hdf5, numbered
  /// if that is taken, in the current folder, or else the user's state folder or the temporary one. Returns
  /// the path, or throws Failure.
  io::Path save_elsewhere(const std::function<void(const io::Path&)>& write) const;
  /// Recovers from a GpuFailure, saves the run in that way, and throws Failure with the cause and the path.
  [[noreturn]] void rescue(const std::exception& failure);

 private:
  Run(StartedRun started, const io::Path& scene_file, Say say);

  [[nodiscard]] std::int64_t steps_until_due(const Simulation& /*simulation*/) const override {
    return INT64_MAX;
  }
  void before_step(Simulation& simulation, const PlannedStep& step, Progress& progress) override;
  void after_step(Simulation& simulation, PlannedStep& step, Progress& progress) override;
  void after_recovery(Simulation& simulation, std::int64_t steps_lost) override;

  void check_forces(Progress& progress);
  void say_new_warnings();
  /// Returns the energy.
  double check_end();
  void restart_checks();
  void say(std::string_view kind, std::string_view message) const;

  Simulation simulation_;
  RunHistory history_;
  std::string name_;  // the stem of its scene's file
  Say say_;

  SelfChecks checks_;
  EnabledChecks enabled_;
  bool start_is_checked_ = false;
  bool is_completing_ = false;  // so the last step gets the full check of the end, in place of the usual one
  std::vector<std::string> settings_warnings_;
  bool has_said_force_warning_ = false;
  double drift_said_ = 0;
};

}  // namespace sombrero
