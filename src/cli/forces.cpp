#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "cli/progress_line.h"
#include "cli/run_checks.h"
#include "engine/methods.h"
#include "io/table/table.h"
#include "physics/external_potentials.h"

namespace sombrero::cli {

void forces(const Options& options, Json& json, std::string& text) {
  const OutputLock lock = require_writable(options, options.output, "--output");
  check_table_ending(options.output);
  Source input = open_scene(options);
  Scene& scene = input.scene;
  // Nothing moves, so the step needs no fitting and no warning.
  scene.dt = std::numeric_limits<double>::min();
  RunChecks checks(input);
  Snapshot start = start_and_tell(input);
  const std::vector<double> external =
      ExternalPotentials(scene, start.halos).potentials_at(start.particles.position, start.time);
  Simulation simulation(scene, std::move(start));

  double seconds = HUGE_VAL;
  ProgressLine line("finding forces", options.repeat);
  for (int repeat = 0; repeat < options.repeat; ++repeat) {
    seconds = std::min(seconds, simulation.time_forces(line.progress()));
    line.finish_part();
  }
  line.end();
  checks.check_start(simulation);

  if (!options.output.empty()) {
    std::vector<glm::dvec4> rows = simulation.forces();
    for (std::size_t i = 0; i < external.size(); ++i) rows[i].w += external[i];
    io::OutputFile file(options.output);
    io::write_forces(file, rows);
    file.commit();
  }
  json = {{"method", name_of(scene.method)},
          {"device", name_of(simulation.device())},
          {"device_name", describe_device(simulation.device())},
          {"particles", simulation.size()},
          {"seconds", seconds}};
  text = fmt::format("{} on the {} ({}): {} particles in {:.4g} s\n", name_of(scene.method),
                     name_of(simulation.device()), describe_device(simulation.device()), simulation.size(),
                     seconds);
}

}  // namespace sombrero::cli
