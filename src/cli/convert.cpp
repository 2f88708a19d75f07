#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "engine/cosmic_start.h"
#include "io/gadget/gadget4_setup.h"
#include "io/safekeeping/earlier_files.h"

namespace sombrero::cli {

void convert(const Options& options, Json& json, std::string& text) {
  constexpr double kDefaultSteps = 1000;
  const std::optional<io::FileFormat> format = io::format_named_by(options.output);
  if (!format)
    throw InputError("{}: the ending names the format, so use .hdf5, .gadget, .tipsy or .csv",
                     options.output);
  std::vector<io::Path> written = io::files_written(options.output, *format);
  for (const io::Path& path : written) require_writable(options, path, "the output");
  Source input = open_scene(options);
  if (options.saving.sky) io::require_sky_columns(options.output, *format, input.scene, "--sky");
  const Snapshot start = start_and_tell(input);
  const Scene& scene = input.scene;

  const bool stars_together =
      options.saving.stars_together && !options.gadget4;  // it has one softening for a type
  std::optional<io::Gadget4Setup> setup;
  if (options.gadget4) {
    const bool ends_today = scene.cosmology.expands() && start.scale_factor < 1 && !options.until;
    const std::optional<double> until = options.until_redshift || ends_today
                                            ? age_at_redshift(scene, options.until_redshift.value_or(0))
                                            : options.until;
    setup.emplace(options.output, scene, start, until.value_or(start.time + kDefaultSteps * *scene.dt),
                  stars_together);
    if (!until)
      setup->notes.push_back(fmt::format(
          "GADGET-4 will run for {} of this scene's steps; --until sets the time", kDefaultSteps));
    for (const io::Path& path : {setup->parameters_path, setup->config_path}) {
      require_writable(options, path, "--gadget4:");
      written.push_back(path);
    }
  }
  for (const io::Path& path : written) io::require_not_input(input.files, path, "the output");

  io::Notes notes = io::keeping_earlier(written, options.saving.overwrite, [&] {
    io::Notes of_format = io::write_particles(options.output, *format, scene, start,
                                              {.stars_together = stars_together, .sky = options.saving.sky});
    if (setup) {
      io::write_file(setup->parameters_path, setup->parameters);
      io::write_file(setup->config_path, setup->config);
    }
    return of_format;
  });
  if (setup) {
    notes.insert(notes.end(), setup->notes.begin(), setup->notes.end());
    for (const std::string& warning : setup->warnings) say("warning", warning);
  } else {
    written = io::files_written(options.output, *format);  // TIPSY may have gained or lost a .param
  }
  for (const std::string& note : notes) say("note", note);

  json = {{"output", options.output}, {"particles", start.particles.size()}, {"time", start.time}};
  text = fmt::format("{} particles at time {:g}\n", start.particles.size(), start.time);
  for (const io::Path& path : written) {
    json["files"].push_back(path.string());
    text += fmt::format("wrote {}\n", path.string());
  }
}

}  // namespace sombrero::cli
