#include <nlohmann/json.hpp>

#include "sombrero/cli/commands.h"
#include "sombrero/cli/common.h"
#include "sombrero/engine/diagnostics.h"
#include "sombrero/engine/diagnostics_log.h"
#include "sombrero/io/table.h"

namespace sombrero::cli {
namespace {

void check_options(const Options& options) {
  if (!options.steps && !options.until) throw InputError("run needs --steps N or --until T");
  const std::string ending = io::Path(options.output).extension();
  for (const char* other : {".hdf5", ".h5", ".gadget", ".tipsy", ".toml", ".png"}) {
    if (ending == other)
      throw InputError("--output {}: run writes a text table, so end the name in .csv", options.output);
  }
  require_writable(options, options.output, "--output");
  require_writable(options, options.log, "--log");
  if (!options.log.empty() && !options.output.empty() &&
      std::filesystem::absolute(options.log).lexically_normal() ==
          std::filesystem::absolute(options.output).lexically_normal()) {
    throw InputError("--log and --output are both {}; give each its own file", options.log);
  }
}

void save(const Options& options, Simulation& simulation) {
  if (options.output.empty()) return;
  const Snapshot last = simulation.snapshot();
  io::OutputFile file(options.output);
  io::write_table(file, simulation.scene(), last);
  file.commit();
  if (!last.halos.empty())
    say("note", "a table holds only particles, so a run started from it will lack the rigid halo");
}

}  // namespace

void run(const Options& options, Json& json, std::string& text) {
  check_options(options);
  Source source = open_scene(options);
  Snapshot start = start_and_tell(source);
  Simulation simulation(source.scene, std::move(start));
  const Schedule schedule(options, simulation);
  warn_about(simulation);
  const double energy_start = diagnose(simulation).energy();

  const std::unique_ptr<DiagnosticsLog> log =
      options.log.empty() ? nullptr : std::make_unique<DiagnosticsLog>(options.log, simulation);
  const std::int64_t log_every =
      options.log_every.value_or(std::max<std::int64_t>(schedule.steps() / 200, 1));
  const Stopwatch watch;
  try {
    schedule.follow(simulation, [&](std::int64_t done) {
      if (log && (done % log_every == 0 || done == schedule.steps())) log->add_row(simulation);
    });
  } catch (const Failure& failure) {
    if (options.output.empty()) throw;
    save(options, simulation);
    throw Failure("{}. The last good state is in {}", failure.what(), options.output);
  }
  const double seconds = watch.seconds();
  save(options, simulation);

  const double energy_end = diagnose(simulation).energy();
  const Scene& scene = simulation.scene();
  json = {{"steps", simulation.steps()},
          {"time", simulation.time()},
          {"seconds", seconds},
          {"energy_start", energy_start},
          {"energy_end", energy_end},
          {"method", name_of(scene.method)},
          {"device", name_of(simulation.device())},
          {"particles", simulation.size()}};
  text = fmt::format(
      "{} steps of {} particles to time {:g} in {:.3g} s, by {} on the {}\nenergy went from {:.7g} to {:.7g}",
      simulation.steps(), simulation.size(), simulation.time(), seconds, name_of(scene.method),
      name_of(simulation.device()), energy_start, energy_end);
  text += energy_start == 0 ? "\n"
                            : fmt::format(", a change of {:.2g}%\n",
                                          100 * (energy_end - energy_start) / std::abs(energy_start));
}

}  // namespace sombrero::cli
