#include <nlohmann/json.hpp>

#include "sombrero/cli/commands.h"
#include "sombrero/cli/common.h"
#include "sombrero/gl/context.h"
#include "sombrero/io/png.h"
#include "sombrero/render/renderer.h"

namespace sombrero::cli {

void render(const Options& options, Json& json, std::string& text) {
  const std::string ending = io::Path(options.output).extension();
  if (ending != ".png" && ending != ".PNG")
    throw InputError("--output {}: render writes PNG, so end the name in .png", options.output);
  require_writable(options, options.output, "--output");
  Source source = open_scene(options);
  const int largest = gl::require_device().largest_texture;
  if (std::max(options.width, options.height) > largest)
    throw InputError("--size can be at most {0}x{0} on this device", largest);

  Snapshot start = start_and_tell(source);
  const render::Stage stage = render::stage_for(source.scene, start.particles);
  Simulation simulation(source.scene, std::move(start));
  const Schedule schedule(options, simulation);
  if (schedule.steps() > 0) warn_about(simulation);
  schedule.follow(simulation);

  const render::Subject subject{simulation.position_records(), simulation.frame(), simulation.identities(),
                                stage, source.scene.axes()};
  io::OutputFile file(options.output);
  io::write_png(file,
                render::Renderer().photograph(subject, source.scene.view, options.width, options.height));
  file.commit();
  json = {{"output", options.output},
          {"width", options.width},
          {"height", options.height},
          {"time", simulation.time()}};
  text = fmt::format("wrote {} ({}x{}) at time {:g}\n", options.output, options.width, options.height,
                     simulation.time());
}

}  // namespace sombrero::cli
