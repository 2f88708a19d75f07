#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "cli/run_checks.h"
#include "cli/run_outputs.h"
#include "engine/methods.h"

namespace sombrero::cli {
namespace {

/// Returns the seconds that they took. Any failure but the GPU's leaves a whole state, which is saved here.
double take_steps(Simulation& simulation, const Schedule& schedule, RunOutputs& outputs,
                  const Schedule::AfterStep& after_step) {
  const Stopwatch watch;
  const std::int64_t first_step = simulation.steps();
  try {
    schedule.follow(simulation, after_step);
  } catch (const GpuFailure&) {
    throw;
  } catch (const std::runtime_error& failure) {
    if (dynamic_cast<const InputError*>(&failure) != nullptr && simulation.steps() == first_step) throw;
    const std::string saved = outputs.rescue(simulation, dynamic_cast<const Diverged*>(&failure) == nullptr);
    throw Failure("{}{}{}", failure.what(), saved.empty() ? "" : ". ", saved);
  }
  return watch.seconds();
}

/// It also gives the part of the energy check's yardstick, where that tells another story.
std::string describe_change(double start, double end, double yardstick) {
  std::string text;
  if (start != 0) text = fmt::format(", a change of {:.2g}%", 100 * (end - start) / std::abs(start));
  if (yardstick > 0 && (yardstick > 2 * std::abs(start) || 2 * yardstick < std::abs(start)))
    text +=
        fmt::format(" ({:.2g}% of {:.3g}, the reference energy)", 100 * (end - start) / yardstick, yardstick);
  return text;
}

}  // namespace

void run(const Options& options, Json& json, std::string& text) {
  if (!options.has_end())
    throw InputError("run needs --steps N or --until T, or as space expands --until-redshift Z");
  Source input = open_scene(options);
  RunOutputs outputs(options, input);
  RunChecks checks(input);
  Snapshot start = start_and_tell(input);
  Simulation simulation(input.scene, std::move(start));
  checks.settle_step(simulation);
  const Schedule schedule(options, simulation);
  checks.check_start(simulation);
  const double energy_start = checks.follow_energy(simulation);

  catch_signals();
  const double work_before = simulation.work();
  const std::int64_t first_step = simulation.steps();
  double seconds = 0;
  double energy_end = 0;
  try {
    outputs.begin(simulation, schedule.steps(), checks.baseline());
    seconds = take_steps(simulation, schedule, outputs, [&](const Schedule::Step& step) {
      outputs.after_step(simulation, step);
      if (!step.is_last) checks.after_step(simulation);
    });
    energy_end = checks.check_end(simulation);
    outputs.end(simulation);
  } catch (const GpuFailure& failure) {
    simulation.recover_on_cpu();
    throw Failure("{}. The run went back to time {:g}. {}", failure.what(), simulation.time(),
                  outputs.rescue(simulation, true));
  }

  const Scene& scene = simulation.scene();
  const Simulation::StepCounts counts = simulation.step_counts();
  const std::int64_t steps = simulation.steps() - first_step;
  const double work = simulation.work() - work_before;
  json = {{"steps", steps},
          {"time", simulation.time()},
          {"seconds", seconds},
          {"energy_start", energy_start},
          {"energy_end", energy_end},
          {"work", work},
          {"method", name_of(scene.method)},
          {"device", name_of(simulation.device())},
          {"device_name", describe_device(simulation.device())},
          {"particles", simulation.size()},
          {"stepping", counts.stepping},
          {"particle_steps", counts.particle_steps},
          {"total_steps", simulation.steps()},
          {"snapshots", outputs.snapshots_written()}};
  text = fmt::format(
      "{} steps of {} particles to time {:g} in {:.3g} s, by {} on the {} ({})\nenergy went from {:.7g} to "
      "{:.7g}",
      steps, simulation.size(), simulation.time(), seconds, name_of(scene.method),
      name_of(simulation.device()), describe_device(simulation.device()), energy_start, energy_end);
  if (const std::optional<double> redshift = simulation.redshift()) {
    json["redshift"] = *redshift;
    json["layzer_irvine_error"] = checks.drift();
    text += fmt::format(" as space grew to redshift {:g}; Layzer and Irvine's balance is off by {:.2g}%\n",
                        *redshift, 100 * checks.drift());
  } else {
    if (work != 0) text += fmt::format("; less {:.7g}, the work of friction, drag or a changing host", work);
    text += describe_change(energy_start, energy_end - work, checks.yardstick()) + "\n";
  }
  if (counts.stepping != "fixed" && steps > 0) {
    text += fmt::format("with {} steps, a particle took {:.4g} of them on average\n", counts.stepping,
                        static_cast<double>(counts.particle_steps) / static_cast<double>(simulation.size()));
  }
}

}  // namespace sombrero::cli
