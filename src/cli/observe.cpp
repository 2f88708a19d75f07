#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "cli/schedule.h"
#include "sombrero/core/setting_text.h"
#include "studio/mock_view.h"
#include "studio/shown_run.h"

namespace sombrero::cli {

void observe(const Options& options, Json& json, std::string& text) {
  if (io::ending_of(options.output) != ".fits")
    throw InputError("--output: end a mock observation's name in .fits");
  Telescope telescope = options.telescope;
  if (options.size_given) {
    for (auto [key, side] : {std::pair("width", options.width), {"height", options.height}}) {
      Setting setting = find_setting(telescope_settings(telescope), key);
      setting.key = fmt::format("--size: the {}", key);
      assign(setting, std::to_string(side));
    }
  }
  const io::OutputLock lock = require_writable(options, options.output, "--output");
  Source input = open_scene(options);
  if (const std::optional<std::string> reason = refusal_to_observe(input.scene))
    throw InputError("{}", *reason);
  render::Stage stage;
  Run run =
      start_run_and_tell(input, {.inspect = studio::fit_stage(stage, input), .will_step = options.has_end()});
  const auto write = [&] {
    const MockObservation seen =
        studio::observe_view(run.simulation(), input.scene.view, stage, telescope, say);
    replace_output(options, [&] { save_fits(options.output, seen); });
    std::vector<std::string> names(seen.images.size());
    std::ranges::transform(seen.images, names.begin(), &MockImage::name);
    const double time = run.simulation().time();
    json = {{"output", options.output}, {"width", seen.width}, {"height", seen.height},
            {"pixel", seen.pixel},      {"time", time},        {"images", names}};
    text = fmt::format("wrote {} ({}x{} pixels of {:.4g} arcseconds) at time {:g}: {}\n", options.output,
                       seen.width, seen.height, seen.pixel, time, fmt::join(names, ", "));
  };
  if (!options.has_end()) return write();

  // A trial finds most bad options before the run, and not after it.
  (void)studio::observe_view(run.simulation(), input.scene.view, stage, telescope, [](auto, auto) {});
  try {
    complete_and_tell(run, plan_steps(options, run.simulation()));
    write();
  } catch (const Failure& failure) {
    run.rescue(failure);
  } catch (const InputError& error) {
    if (run.simulation().steps() == 0) throw;
    run.rescue(Failure("{}", error.what()));
  }
}

}  // namespace sombrero::cli
