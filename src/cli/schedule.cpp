#include "cli/schedule.h"

#include "cli/progress_line.h"
#include "platform/signals.h"

namespace sombrero::cli {

void catch_signals() { platform::catch_interrupts({.includes_hang_up = true, .can_be_forced = true}); }

void stop_if_interrupted(const std::function<std::string()>& where) {
  if (platform::was_interrupted()) throw Interrupted("interrupted {}", where());
}

Schedule::Schedule(const Options& options, const Simulation& simulation)
    : steps_(options.steps.value_or(0)), until_(options.until) {
  try {
    if (options.until_redshift) until_ = simulation.time_at_redshift(*options.until_redshift);
    if (until_) steps_ = simulation.steps_until(*until_);
  } catch (const InputError& error) {
    throw InputError("--until{}: {}", options.until_redshift ? "-redshift" : "", error.what());
  }
}

void Schedule::follow(Simulation& simulation, const std::function<void(std::int64_t)>& after_step) const {
  ProgressLine line(fmt::format("running {} steps", steps_), steps_);
  catch_signals();
  // A step that is taken in parts may have millions of them.
  if (simulation.step_counts().stepping != "fixed") line.give_way_to_signals();
  for (std::int64_t done = 1; done <= steps_; ++done) {
    const auto where = [&] {
      return fmt::format("after {} steps, at time {:g}", done - 1, simulation.time());
    };
    stop_if_interrupted(where);
    try {
      simulation.step(line.progress(), until_ && done == steps_
                                           ? std::optional(std::abs(*until_ - simulation.time()))
                                           : std::nullopt);
    } catch (const Cancelled&) {
      throw Interrupted("interrupted {}", where());
    }
    line.finish_part();
    if (after_step) after_step(done);
  }
  simulation.finish();
}

}  // namespace sombrero::cli
