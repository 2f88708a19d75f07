#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/measurements/hosts.h"
#include "cli/commands.h"
#include "cli/common.h"
#include "cli/schedule.h"
#include "engine/methods.h"
#include "engine/present_hosts.h"
#include "platform/big_vector.h"
#include "run/run_outputs.h"

namespace sombrero::cli {
namespace {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("+-./_").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

/// So that no name reads as an option.
std::string file_word(const std::string& path) {
  return shell_word(path.starts_with('-') ? "./" + path : path);
}

/// The `run` command for these options, but from that saved run and with those outputs, as it would be typed
/// into a POSIX shell. It leaves out the scene's settings, which a saved run holds.
std::string resume_command(const Options& options, const io::Path& saved_run, const OutputSettings& outputs) {
  std::string command = fmt::format("{} run {}", file_word(options.program), file_word(saved_run.string()));
  const auto add = [&](std::string_view option, const auto& value) {
    if (value) command += fmt::format(" {} {}", option, shell_word(fmt::format("{}", *value)));
  };
  const auto add_file = [&](std::string_view option, const io::Path& path) {
    if (!path.empty()) command += fmt::format(" {} {}", option, file_word(path.string()));
  };
  add("--steps", options.steps);
  add("--until", options.until);
  add("--until-redshift", options.until_redshift);
  add_file("--output", outputs.output);
  add_file("--checkpoint", outputs.checkpoint);
  add("--checkpoint-every", outputs.checkpoint_every);
  add("--checkpoint-seconds", outputs.checkpoint_seconds);
  add_file("--snapshots", outputs.snapshots);
  add("--snapshot-every", outputs.snapshot_every);
  add("--snapshot-interval", outputs.snapshot_interval);
  add_file("--log", outputs.log);
  add("--log-every", outputs.log_every);
  if (!outputs.stars_together) command += " --separate-stars";
  if (outputs.sky) command += " --sky";
  add("--threads", options.threads);
  add("--gpu", options.gpu);
  return command;
}

/// The change as a fraction of the starting energy, and of the reference energy if that is very different.
std::string describe_change(double start, double end, double reference) {
  std::string text;
  if (start != 0) text = fmt::format(", a change of {:.2g}%", 100 * (end - start) / std::abs(start));
  if (reference > 0 && (reference > 2 * std::abs(start) || 2 * reference < std::abs(start)))
    text +=
        fmt::format(" ({:.2g}% of {:.3g}, the reference energy)", 100 * (end - start) / reference, reference);
  return text;
}

}  // namespace

void run(const Options& options, Json& json, std::string& text) {
  if (!options.has_end())
    throw InputError("run needs --steps N or --until T, or as space expands --until-redshift Z");
  Source input = open_scene(options);
  OutputSettings settings = options.saving;
  settings.output = options.output;
  RunOutputs outputs(
      settings, input,
      {.say = say, .names_options = true, .resume_command = std::bind_front(resume_command, options)});
  Run run = start_run_and_tell(input);
  const Simulation& simulation = run.simulation();
  const StepPlan plan = plan_steps(options, simulation);
  // Each row needs the same scratch arrays, and clearing new pages for them would take a fifth of its time.
  constexpr std::size_t kRowBytesAParticle = 128;
  if (!settings.log.empty())
    keep_freed_memory(std::min(kRowBytesAParticle * simulation.size(), usable_memory() / 32));
  check_start(run);
  const double energy_start = run.follow_energy();
  const double work_before = simulation.work();
  StepDisplay display(plan, simulation);
  const auto [steps, seconds, energy_end] = outputs.complete(run, plan, {&display}, display.progress());

  const SelfChecks& checks = run.checks();
  const Scene& scene = simulation.scene();
  const Simulation::StepCounts counts = simulation.step_counts();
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
  if (!scene.potentials.empty() || !simulation.halo_shapes().empty())
    json["hosts"] =
        objects_of(analysis::table_of_hosts(scene, present_free_hosts(run.simulation()), simulation.time()));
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
    if (work != 0)
      text += fmt::format("; less {:.7g}, the work of forces and events that do not conserve it", work);
    text += describe_change(energy_start, energy_end - work, checks.reference_energy()) + "\n";
  }
  if (counts.stepping != "fixed" && steps > 0) {
    text += fmt::format("with {} steps, a particle took {:.4g} of them on average\n", counts.stepping,
                        static_cast<double>(counts.particle_steps) / static_cast<double>(simulation.size()));
  }
}

}  // namespace sombrero::cli
