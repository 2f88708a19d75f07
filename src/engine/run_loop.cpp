#include "engine/run_loop.h"

#include "scene/magnitudes.h"

namespace sombrero {
namespace {

void take_step(Simulation& simulation, const PlannedStep& step, Progress& progress) try {
  step.end_time ? simulation.step_to(*step.end_time, progress)
                : simulation.take_steps(step.count, step.dt, progress);
} catch (const Failure&) {
  // If the very first step fails, an extreme setting is the likely cause.
  if (simulation.steps() == 0) rethrow_naming_extreme(simulation.scene());
  throw;
}

}  // namespace

PlannedStep follow_plan(Simulation& simulation, const StepPlan& plan, const StepObservers& observers,
                        Progress& progress) try {
  // Each step is planned afresh, since an observer may change the scene's dt.
  PlannedStep step{.is_last = plan.steps_left(simulation) == 0};
  while (!step.is_last && !plan.is_done(simulation, step.number)) {
    std::int64_t most = simulation.steps_at_once();
    for (const StepObserver* const observer : observers)
      most = std::min(most, observer->steps_until_due(simulation));
    step = plan.next_step(simulation, step.number, most);
    for (std::size_t i = observers.size(); i > 0; --i)
      observers[i - 1]->before_step(simulation, step, progress);
    const double start_time = simulation.time();
    take_step(simulation, step, progress);
    step.ends_interval = plan.has_ended_interval(simulation, start_time);
    step.is_last = plan.is_done(simulation, step.number);
    for (StepObserver* const observer : observers) observer->after_step(simulation, step, progress);
  }
  if (plan.waits_for_gpu) simulation.finish();
  return step;
} catch (const GpuFailure& failure) {
  recover_from_gpu_failure(simulation, observers);
  throw RecoveredOnCpu("{}", failure.what());
}

void recover_from_gpu_failure(Simulation& simulation, const StepObservers& observers) {
  const std::int64_t reached = simulation.steps();
  simulation.recover_on_cpu();
  const std::int64_t lost = reached - simulation.steps();
  for (StepObserver* const observer : observers) observer->after_recovery(simulation, lost);
}

void Simulation::run_until(double end, const std::function<void()>& after_step, Progress& progress) {
  StepCallback callback(
      [&](const PlannedStep& /*step*/) {
        if (after_step) after_step();
      },
      after_step != nullptr);
  follow_plan(*this, {.until = end}, {&callback}, progress);
}

}  // namespace sombrero
