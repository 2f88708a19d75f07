#include "cli/options.h"

#include <CLI/CLI.hpp>

#include "scene/setting_section.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::cli {
namespace {

/// Counts may be written as 1e5.
std::int64_t whole_number(std::string_view option, std::string_view text, double min, double max) {
  std::int64_t value = 0;
  assign(Setting{.key = std::string(option), .value = &value, .range = {min, max}}, text);
  return value;
}

CLI::Option* add_text(CLI::App& app, const std::string& option, const std::string& value_name,
                      const std::string& help, const std::function<void(const std::string&)>& take) {
  return app.add_option_function<std::string>(option, take, help)
      ->type_name(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

template <class Value>
void add_whole(CLI::App& app, const std::string& option, const std::string& help, Value& value, double min,
               double max) {
  add_text(app, option, "N", help,
           [=, &value](const std::string& text) { value = whole_number(option, text, min, max); });
}

template <class Value>
void add_number(CLI::App& app, const std::string& option, const std::string& value_name,
                const std::string& help, Value& value, Range range) {
  add_text(app, option, value_name, help, [=, &value](const std::string& text) {
    assign(Setting{.key = option, .value = &value, .range = range}, text);
  });
}

void add_scene_options(CLI::App& app, Options& options, bool scene_required) {
  app.add_option("SCENE", options.scene,
                 "A preset's name, a scene file (.toml), a particle file or a saved run")
      ->required(scene_required);
  Scene scene;
  const std::vector<Setting> settings = settings_of(scene);
  for (const std::string& key : keys_with_options()) {
    const Setting& setting = find_setting(settings, key);
    add_text(app, "--" + key, "VALUE", fmt::format("{} ({})", setting.help, describe_values(setting)),
             [key, &options](const std::string& value) {
               options.overrides.push_back({"--" + key, key, value});
             });
  }
  const auto set = [&options](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos)
        throw InputError("--set {}: write it as KEY=VALUE, such as galaxy.disc.mass=5e10", pair);
      options.overrides.push_back(
          {"--set", std::string(trim(pair.substr(0, equals))), pair.substr(equals + 1)});
    }
  };
  app.add_option_function<std::vector<std::string>>("--set", set, "Any key of a scene file; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  app.add_flag_callback(
      "--backwards",
      [&options] {
        options.overrides.push_back({"--backwards", "backwards", "true"});
      },
      "Time runs backwards");
  app.add_flag("--without-external", options.without_external,
               "Go on without the Python field that a run was saved with");
  app.add_option("--columns", options.columns,
                 "The order of a table's columns, such as id,mass,x,y,z,vx,vy,vz");
  add_whole(app, "--threads", "CPU threads; all cores by default", options.threads, 1, 1024);
  add_text(app, "--gpu", "N|NAME", "Which GPU, as `sombrero devices` lists them",
           [&options](const std::string& text) { options.gpu = text; });
}

void add_until_redshift(CLI::App& app, Options& options, const std::string& help) {
  add_number(app, "--until-redshift", "Z", help, options.until_redshift, {.min = -1, .excludes_min = true});
  app.get_option("--until-redshift")->excludes("--until");
}

void add_duration(CLI::App& app, Options& options) {
  add_whole(app, "--steps", "Take this many steps", options.steps, 0, 9e15);
  add_text(app, "--until", "T", "Go on to exactly this time", [&options](const std::string& text) {
    assign(Setting{.key = "--until", .value = &options.until.emplace()}, text);
  })->excludes("--steps");
  add_until_redshift(app, options, "Go on to exactly this redshift, as space expands");
  app.get_option("--until-redshift")->excludes("--steps");
}

void add_size(CLI::App& app, Options& options, const std::string& usual = "1280x720") {
  add_text(app, "--size", "WxH", fmt::format("In pixels; {} by default", usual),
           [&options](const std::string& text) {
             const std::size_t cross = text.find_first_of("xX");
             if (cross == std::string::npos)
               throw InputError("--size must be WIDTHxHEIGHT, such as 1920x1080, not '{}'", text);
             options.size_given = true;
             options.width =
                 static_cast<int>(whole_number("--size: the width", text.substr(0, cross), 16, 32768));
             options.height =
                 static_cast<int>(whole_number("--size: the height", text.substr(cross + 1), 16, 32768));
           });
}

void add_saving(CLI::App& run, Options& options) {
  run.add_option("--output", options.output,
                 "Save the last state: .hdf5 is a saved run; also .gadget, .tipsy, .csv");
  run.add_option("--snapshots", options.saving.snapshots, "out/snap.hdf5 writes out/snap_000.hdf5 and so on");
  add_whole(run, "--snapshot-every", "Steps between snapshots", options.saving.snapshot_every, 1, 9e15);
  add_number(run, "--snapshot-interval", "T", "Write one at exactly each multiple of this time",
             options.saving.snapshot_interval, kPositive);
  run.add_option("--checkpoint", options.saving.checkpoint, "Keep this saved run (.hdf5) up to date");
  add_whole(run, "--checkpoint-every", "Steps between checkpoints", options.saving.checkpoint_every, 1, 9e15);
  add_number(run, "--checkpoint-seconds", "S", "Seconds between checkpoints; 300 by default",
             options.saving.checkpoint_seconds, kPositive);
  for (const char* pace : {"--snapshot-every", "--snapshot-interval"})
    run.get_option(pace)->needs("--snapshots");
  for (const char* pace : {"--checkpoint-every", "--checkpoint-seconds"})
    run.get_option(pace)->needs("--checkpoint");
}

void add_overwrite(CLI::App& app, Options& options) {
  app.add_flag("--overwrite", options.saving.overwrite,
               "Replace earlier results, rather than keep them in earlier-runs");
}

void add_plot(CLI::App& app, Options& options, const std::string& help) {
  app.add_option("--plot", options.plot, help);
  app.add_flag("--white", options.white, "Draw that plot on white, for print")->needs("--plot");
}

void add_measurement_options(CLI::App& app, const analysis::Measurement& measurement, Options& options) {
  constexpr std::array kValueNames = {"N", "X", "LIST"};  // by Option::Type
  for (const analysis::Option& option : measurement.options) {
    const std::string flag = "--" + analysis::with_separator(option.name, '-');
    add_text(
        app, flag, kValueNames.at(static_cast<std::size_t>(option.type)), std::string(option.help),
        [flag, &option, &options](const std::string& text) { options.arguments.parse(option, flag, text); });
  }
  app.add_option("--output", options.output, "Write the result as CSV");
  add_overwrite(app, options);
  std::vector<std::string> charts;  // one moment gives no plot against time
  for (const analysis::Plot& plot : measurement.plots) {
    if (!plot.table.empty()) charts.push_back(plot.name);
  }
  if (charts.empty()) return;
  add_plot(app, options, "Draw it, as PNG or SVG");
  app.preparse_callback([first = charts[0], &options](std::size_t) { options.chart = first; });
  if (charts.size() > 1) {
    app.add_option("--chart", options.chart, "Which plot to draw; the first by default")
        ->check(CLI::IsMember(charts))
        ->needs("--plot");
  }
}

void add_observing(CLI::App& app, Options& options) {
  app.add_option("--output", options.output, "A .fits file")->required();
  add_overwrite(app, options);
  add_duration(app, options);
  add_size(app, options, fmt::format("{}x{}", options.telescope.width, options.telescope.height));
  for (Setting setting : telescope_settings(options.telescope)) {
    if (setting.key == "width" || setting.key == "height") continue;
    setting.key = "--" + analysis::with_separator(setting.key, '-');
    add_text(app, setting.key, "VALUE", std::string(setting.help),
             [setting](const std::string& text) { assign(setting, text); });
  }
}

void add_commands(CLI::App& app, Options& options) {
  const auto command = [&](const std::string& name, const std::string& help) -> CLI::App& {
    CLI::App& added = *app.add_subcommand(name, help);
    added.add_flag("--json", options.json,
                   "Print one JSON object; progress and warnings go to standard error");
    if (name != "presets" && name != "keys" && name != "devices")
      add_scene_options(added, options, name != "bench");
    return added;
  };
  command("presets", "List the presets");
  command("keys", "List every key of a scene file");
  command("devices", "List the processor and the GPUs");
  command("info", "Show counts, units and totals");

  CLI::App& run = command("run", "Simulate without a window");
  add_duration(run, options);
  add_saving(run, options);
  run.add_option("--log", options.saving.log, "Write diagnostics as CSV");
  add_whole(run, "--log-every", "Steps between rows of the log; by default it has about 200",
            options.saving.log_every, 1, 9e15);

  CLI::App& convert = command("convert", "Write the particles in another format");
  convert.add_option("FILE", options.output, "Its ending names the format: .hdf5, .gadget, .tipsy or .csv")
      ->required();
  convert.add_flag("--gadget4", options.gadget4,
                   "Beside an .hdf5, write the files with which GADGET-4 goes on");
  add_number(convert, "--until", "T", "The time at which GADGET-4 stops", options.until, {});
  add_until_redshift(convert, options, "The redshift at which it stops; 0 by default, if space expands");
  for (const char* end : {"--until", "--until-redshift"}) convert.get_option(end)->needs("--gadget4");
  for (CLI::App* writer : {&convert, app.get_subcommand("run")}) {
    writer->add_flag("--stars-together,!--separate-stars", options.saving.stars_together,
                     "In .hdf5 and .gadget, all stars are type 4 by default; or discs and tracers type 2, "
                     "and bulges type 3");
    writer->add_flag(
        "--sky", options.saving.sky,
        "A table gains ra, dec, distance, pmra, pmdec and radial_velocity, as seen from the Sun");
  }

  CLI::App& bench = command("bench", "Compare methods on the same particles: time, speed-up and force error");
  bench.add_option("--methods", options.methods, "direct,blur by default")
      ->delimiter(',')
      ->allow_extra_args(false);
  const auto counts = [&options](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) options.counts.push_back(whole_number("--counts", text, 1, 2e9));
  };
  bench
      .add_option_function<std::vector<std::string>>("--counts", counts, "Particle counts, such as 1000,1e5")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_plot(bench, options, "Draw time against particle count, as PNG or SVG");
  bench.add_option("--output", options.output, "Write the results as CSV");
  bench.add_option("--report", options.report, "Measure this machine for a few minutes, and write Markdown")
      ->excludes("--methods", "--plot", "--output");

  CLI::App& forces = command("forces", "Evaluate the forces once");
  forces.add_option("--output", options.output, "CSV of ax,ay,az,potential, in input order");
  add_whole(forces, "--repeat", "Report the fastest of this many evaluations", options.repeat, 1, 1e6);

  for (const analysis::Measurement& measurement : analysis::measurements())
    add_measurement_options(command(measurement.command, measurement.help), measurement, options);

  add_observing(command("observe", "Make mock images, maps and velocity cubes, with sky coordinates"),
                options);

  CLI::App& render = command("render", "Draw a picture or a video, without a display");
  render.add_option("--output", options.output, "A .png picture, an .mp4 video, or .fits maps")->required();
  add_duration(render, options);
  add_size(render, options);
  add_number(render, "--frame-time", "T", "Simulated time between a video's frames; one step by default",
             options.frame_time, kPositive);
  add_whole(render, "--fps", "Frames a second of a video; 30 by default", options.fps, 1, 240);
  add_number(render, "--orbit", "DEGREES", "How far the camera circles in the course of a video",
             options.orbit, {-36000, 36000});

  for (CLI::App* writer : {&run, &convert, &bench, &forces, &render}) add_overwrite(*writer, options);
}

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  Options options;
  if (argc > 0) options.program = argv[0];
  CLI::App app("Sombrero, an N-body galaxy simulator. Without a command it opens its window.", "sombrero");
  app.set_version_flag("--version", "Sombrero " SOMBRERO_VERSION);
  app.require_subcommand(0, 1);
  add_scene_options(app, options, false);
  add_size(app, options);
  add_commands(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0)
      throw InputError("{}; --help lists the commands and options", error.what());
    app.exit(error);
    return std::nullopt;
  }
  if (!app.get_subcommands().empty()) options.command = app.get_subcommands().front()->get_name();
  return options;
}

}  // namespace sombrero::cli
