#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "cli/progress_line.h"
#include "engine/methods.h"
#include "io/table/table.h"
#include "scene/magnitudes.h"

namespace sombrero::cli {

void forces(const Options& options, Json& json, std::string& text) {
  const io::OutputLock lock = require_writable(options, options.output, "--output");
  require_table_ending(options.output);
  Source input = open_scene(options);
  Scene& scene = input.scene;
  skip_fitting_of_step(scene);
  Run run = start_run_and_tell(input);
  Simulation& simulation = run.simulation();

  double seconds = HUGE_VAL;
  ProgressLine line("finding forces", options.repeat);
  for (int repeat = 0; repeat < options.repeat; ++repeat) {
    seconds = std::min(seconds, simulation.time_forces(line.progress()));
    line.finish_part();
  }
  line.end();
  check_start(run);

  write_output(options, [&](io::OutputFile& file) { io::write_forces(file, simulation.forces()); });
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
