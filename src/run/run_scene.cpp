#include "run/run_outputs.h"

namespace sombrero {

Simulation run_scene(Source source, const RunSettings& settings, Progress& progress) {
  if (!settings.until && !settings.steps) throw InputError("the run has no end; set until or steps");
  if (settings.steps && *settings.steps < 0)
    throw InputError("steps must be 0 or more, not {}", *settings.steps);
  const Say print = [](std::string_view kind, std::string_view message) {
    std::fputs(fmt::format("{}: {}\n", kind, message).c_str(), stderr);
  };
  const Say say = settings.on_message ? settings.on_message : print;
  RunOutputs outputs(settings.outputs, source, {say});
  Run run(source, {say}, progress);
  const StepPlan plan{settings.until, settings.steps, settings.outputs.snapshot_interval};
  plan.check_interval(run.simulation(), "snapshot_interval");
  run.check_start(progress);
  run.follow_energy();
  StepCallback callback(
      [&](const PlannedStep& /*step*/) {
        if (settings.after_step) settings.after_step(run.simulation());
      },
      settings.after_step != nullptr);
  outputs.complete(run, plan, {&callback}, progress);
  return std::move(run.simulation());
}

}  // namespace sombrero
