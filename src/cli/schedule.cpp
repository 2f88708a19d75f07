#include "cli/schedule.h"

#include "cli/messages.h"
#include "cli/progress_line.h"
#include "platform/signals.h"

namespace sombrero::cli {

void catch_signals() { platform::catch_interrupts({.includes_hang_up = true, .can_be_forced = true}); }

void stop_if_interrupted(const std::function<std::string()>& where) {
  if (platform::was_interrupted()) throw Interrupted("interrupted {}", where());
}

Schedule::Schedule(const Options& options, const Simulation& simulation)
    : steps_(options.steps.value_or(0)), plan_{options.until, options.snapshot_interval} {
  try {
    if (options.until_redshift) plan_.until = simulation.time_at_redshift(*options.until_redshift);
    if (plan_.until) steps_ = plan_.steps_left(simulation);
  } catch (const InputError& error) {
    throw InputError("--until{}: {}", options.until_redshift ? "-redshift" : "", error.what());
  }
  plan_.check_interval(simulation, "--snapshot-interval");
  if (const double step = plan_.usual_step(simulation); step != *simulation.scene().dt)
    say("note", fmt::format("steps are shortened to {:g}, to go evenly into --snapshot-interval", step));
}

void Schedule::follow(Simulation& simulation, const AfterStep& after_step) const {
  ProgressLine line(fmt::format("running {} steps", steps_), steps_);
  catch_signals();
  // A step that is taken in parts may have millions of them.
  if (simulation.step_counts().stepping != "fixed") line.give_way_to_signals();
  for (Step step{.is_last = steps_ == 0}; !step.is_last;) {
    const auto where = [&] {
      return fmt::format("after {} steps, at time {:g}", step.number, simulation.time());
    };
    stop_if_interrupted(where);
    try {
      step.ends_interval = plan_.step(simulation, line.progress());
    } catch (const Cancelled&) {
      throw Interrupted("interrupted {}", where());
    }
    line.finish_part();
    ++step.number;
    step.is_last = plan_.until ? plan_.is_done(simulation) : step.number == steps_;
    if (after_step) after_step(step);
  }
  simulation.finish();
}

}  // namespace sombrero::cli
