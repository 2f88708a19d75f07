#pragma once

// The loop through which the command line, Python, the library and the window all take their steps.

#include "engine/step_plan.h"

namespace sombrero {

/// Anything that follows a simulation step by step: an output, a check, a picture or a user's callback.
class StepObserver {
 public:
  virtual ~StepObserver() = default;

  /// After how many steps it must next be called. The loop may take that many at once.
  [[nodiscard]] virtual std::int64_t steps_until_due(const Simulation& /*simulation*/) const { return 1; }
  virtual void before_step(Simulation& /*simulation*/, const PlannedStep& /*step*/, Progress& /*progress*/) {}
  virtual void after_step(Simulation& /*simulation*/, PlannedStep& /*step*/, Progress& /*progress*/) {}
  /// The GPU has failed, and the simulation has gone back by that many steps and moved to the CPU.
  virtual void after_recovery(Simulation& /*simulation*/, std::int64_t /*steps_lost*/) {}
};

/// The first is nearest to the step: it is called last before each step, and first after it.
using StepObservers = std::vector<StepObserver*>;

/// Calls a function after each step.
class StepCallback : public StepObserver {
 public:
  /// Unless it `needs_every_step`, it is called once for steps that are taken at once.
  explicit StepCallback(std::function<void(PlannedStep&)> callback, bool needs_every_step = true)
      : callback_(std::move(callback)), needs_every_step_(needs_every_step) {}

  [[nodiscard]] std::int64_t steps_until_due(const Simulation& /*simulation*/) const override {
    return needs_every_step_ ? 1 : INT64_MAX;
  }
  void after_step(Simulation& /*simulation*/, PlannedStep& step, Progress& /*progress*/) override {
    callback_(step);
  }

 private:
  std::function<void(PlannedStep&)> callback_;
  bool needs_every_step_;
};

/// A GpuFailure from which the simulation has already recovered, so that it can go on on the CPU.
class RecoveredOnCpu : public GpuFailure {
 public:
  using GpuFailure::GpuFailure;
};

/// Takes the plan's steps, and returns the last. Whatever it throws, it leaves the simulation whole and
/// usable: a GpuFailure, the observers' included, becomes RecoveredOnCpu.
PlannedStep follow_plan(Simulation& simulation, const StepPlan& plan, const StepObservers& observers,
                        Progress& progress);

/// The loop's recovery, for a GpuFailure that came from outside the loop.
void recover_from_gpu_failure(Simulation& simulation, const StepObservers& observers);

}  // namespace sombrero
