#include <nlohmann/json.hpp>
#include <set>

#include "cli/commands.h"
#include "cli/common.h"
#include "cli/progress_line.h"
#include "engine/methods.h"
#include "scene/magnitudes.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/engine/comparison.h"
#include "studio/charts.h"
#include "studio/method_style.h"

namespace sombrero::cli {
namespace {

std::vector<Contender> contenders_for(const Options& options, Scene scene) {
  std::vector<Contender> contenders;
  for (const std::string& name : options.methods) {
    try {
      assign(scene, "method", name);
    } catch (const InputError& error) {
      throw InputError("--methods: {}", error.what());
    }
    contenders.push_back({scene.method, scene.device});
  }
  return contenders;
}

}  // namespace

void bench(const Options& options, Json& json, std::string& text) {
  if (!options.report.empty()) return write_report(options, json, text);
  check_plot_ending(options.plot);
  const std::array locks = {require_writable(options, options.plot, "--plot"),
                            require_writable(options, options.output, "--output")};
  require_table_ending(options.output);
  const Source original = open_scene(options);
  const std::vector<Contender> contenders = contenders_for(options, original.scene);
  std::vector<Measurement> results;
  std::vector<std::int64_t> counts = options.counts;
  if (counts.empty())
    counts =
        options.plot.empty() ? std::vector{original.scene.particles} : sweep_counts(original.scene.particles);
  for (const std::int64_t count : counts) {
    Source input = original;
    input.scene.particles = count;
    skip_fitting_of_step(input.scene);
    const Snapshot start = start_and_tell(input);
    ProgressLine line(fmt::format("timing {} particles, this evaluation", start.particles.size()));
    for (const Measurement& result :
         compare_methods(input.scene, start.particles, contenders, line.progress()))
      results.push_back(result);
  }

  constexpr std::string_view kRow = "{:<13}{:<{}}{:>10}{:>12} {:>10}{:>14}{:>11}\n";
  std::size_t device_width = 7;
  for (const Measurement& result : results)
    device_width = std::max(device_width, studio::label_of(result.device).size() + 1);
  text = fmt::format(kRow, "method", "device", device_width, "particles", "seconds", "speed-up",
                     "median error", "p99 error");
  json["wins_above"] = Json::object();
  std::string footnotes;
  std::set<Device> devices;
  for (const Measurement& result : results) {
    const std::optional<double> ratio = speed_up(result, results);
    const bool extrapolated = result.extrapolated_from > 0;
    json["results"].push_back({{"method", name_of(result.method)},
                               {"device", name_of(result.device)},
                               {"particles", result.particles},
                               {"seconds", result.seconds},
                               {"error_median", result.error_median},
                               {"error_p99", result.error_p99},
                               {"speed_up", ratio ? Json(*ratio) : Json()},
                               {"extrapolated", extrapolated}});
    text += fmt::format(kRow, name_of(result.method), studio::label_of(result.device), device_width,
                        result.particles, fmt::format("{:.4g}{}", result.seconds, extrapolated ? "*" : " "),
                        ratio ? fmt::format("{:.1f}x", *ratio) : "-",
                        fmt::format("{:.1e}", result.error_median), fmt::format("{:.1e}", result.error_p99));
    if (extrapolated) {
      footnotes += fmt::format("* extrapolated to {} particles from {}, where its error was measured\n",
                               result.particles, result.extrapolated_from);
    }
    if (const std::optional<double> count = crossover(result.contender(), results))
      json["wins_above"][std::string(name_of(result.method))] = std::llround(*count);
    devices.insert(result.device);
  }
  text += footnotes;
  for (const auto& [method, count] : json["wins_above"].items())
    text += fmt::format("{} is faster than direct above {} particles\n", method,
                        studio::crossover_text(count.get<double>()));
  write_output(options, [&](io::OutputFile& file) { file.write(measurements_csv(results)); });
  if (!options.plot.empty())
    studio::save_chart(options.plot, studio::sweep_chart(results),
                       options.white ? render::Paper::white : render::Paper::dark);
  for (const Device device : devices) {
    json["devices"][std::string(name_of(device))] = describe_device(device);
    text += fmt::format("{}: {}\n", studio::label_of(device), describe_device(device));
  }
}

}  // namespace sombrero::cli
