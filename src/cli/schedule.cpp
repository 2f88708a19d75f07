#include "cli/schedule.h"

#include "cli/messages.h"
#include "platform/signals.h"

namespace sombrero::cli {

void catch_signals() { platform::catch_interrupts({.includes_hang_up = true, .can_be_forced = true}); }

void stop_if_interrupted(std::string_view where) {
  if (platform::was_interrupted()) throw Failure("interrupted {}", where);
}

StepPlan plan_steps(const Options& options, const Simulation& simulation) {
  StepPlan plan{.until = options.until, .interval = options.saving.snapshot_interval};
  try {
    if (options.until_redshift) plan.until = simulation.time_at_redshift(*options.until_redshift);
    if (plan.until) std::ignore = plan.steps_left(simulation);
  } catch (const InputError& error) {
    throw InputError("--until{}: {}", options.until_redshift ? "-redshift" : "", error.what());
  }
  if (!plan.until) plan.steps = options.steps.value_or(0);
  plan.check_interval(simulation, "--snapshot-interval");
  if (const double step = plan.usual_step(simulation); step != *simulation.scene().dt)
    say("note", fmt::format("steps are shortened to {:g}, to go evenly into --snapshot-interval", step));
  return plan;
}

StepDisplay::StepDisplay(const StepPlan& plan, const Simulation& simulation)
    : steps_(plan.steps_left(simulation)), line_(fmt::format("running {} steps", steps_), steps_) {
  catch_signals();
  // A block step may have millions of substeps, so a signal cannot wait for its end.
  if (simulation.step_counts().stepping != "fixed") line_.give_way_to_signals();
  if (steps_ == 0) line_.end();
}

void StepDisplay::before_step(Simulation& /*simulation*/, const PlannedStep& step, Progress& /*progress*/) {
  line_.begin_parts(step.count);
  if (platform::was_interrupted()) throw Cancelled();
}

void StepDisplay::after_step(Simulation& /*simulation*/, PlannedStep& step, Progress& /*progress*/) {
  line_.finish_part();
  if (step.is_last) line_.end();
}

}  // namespace sombrero::cli
