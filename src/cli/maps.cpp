#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "cli/schedule.h"
#include "studio/shown_run.h"
#include "studio/sky_frame.h"

namespace sombrero::cli {

void render_maps(const Options& options, Json& json, std::string& text) {
  constexpr int kLongestSide = 8192;
  const int width = options.size_given ? options.width : studio::kDefaultMapSide;
  const int height = options.size_given ? options.height : studio::kDefaultMapSide;
  if (std::max(width, height) > kLongestSide)
    throw InputError("--size: a map's sides are at most {} pixels", kLongestSide);
  if (options.frame_time || options.orbit != 0)
    throw InputError("--frame-time and --orbit are for videos; end --output in .mp4");
  const io::OutputLock lock = require_writable(options, options.output, "--output");
  Source input = open_scene(options);
  const Scene& scene = input.scene;
  render::Stage stage;
  const auto fit_stage = studio::fit_stage(stage, input);
  const auto write = [&](const Snapshot& now) {
    const SkyMaps maps = studio::maps_in_view(scene, now.particles, stage, width, height, say);
    replace_output(options, [&] { save_fits(options.output, maps, scene, now.time); });
    json = {{"output", options.output},
            {"width", width},
            {"height", height},
            {"pixel", maps.frame.pixel},
            {"time", now.time}};
    text = fmt::format("wrote {} (three maps of {}x{}, with pixels of {:.4g}) at time {:g}\n", options.output,
                       width, height, maps.frame.pixel, now.time);
  };
  if (!options.has_end()) {
    const Snapshot start = start_and_tell(input);
    fit_stage(start);
    return write(start);
  }

  Run run = start_run_and_tell(input, {.inspect = fit_stage});
  try {
    complete_and_tell(run, plan_steps(options, run.simulation()));
    write(run.simulation().snapshot());
  } catch (const Failure& failure) {
    run.rescue(failure);
  }
}

}  // namespace sombrero::cli
