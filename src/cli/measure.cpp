// The command of every measurement.

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "scene/expansion.h"
#include "studio/charts.h"
#include "studio/measurement_chart.h"

namespace sombrero::cli {
namespace {

using analysis::Column;
using analysis::Table;

std::string csv_of(const Table& table) {
  std::string text = fmt::format("{}\n", fmt::join(table.headings(), ","));
  for (std::size_t row = 0; row < table.rows(); ++row)
    text += fmt::format("{}\n", fmt::join(table.row(row), ","));
  return text;
}

/// Empty if it has no rows.
std::string aligned_text_of(const Table& table) {
  const std::vector<std::string> headings = table.headings();
  const auto line_of = [&](const auto& cells, fmt::string_view format) {
    std::string line;
    for (std::size_t k = 0; k < cells.size(); ++k)
      line += fmt::format(fmt::runtime(format), cells[k], std::max<std::size_t>(headings[k].size() + 2, 13));
    return line + '\n';
  };
  std::string text = table.rows() == 0 ? "" : line_of(headings, "{:>{}}");
  for (std::size_t row = 0; row < table.rows(); ++row) text += line_of(table.row(row), "{:>{}.5g}");
  return text;
}

void report_result(const analysis::Result& result, const Units& units, Json& json, std::string& text) {
  if (!result.heading.empty()) text += result.heading + '\n';
  for (const Column& scalar : result.scalars.columns) {
    json[scalar.name] = scalar.parts.empty() ? Json(scalar.at(0)) : Json(scalar.values);
    if (result.tables.empty() && scalar.applies)
      text += labelled_line(scalar.name, 22, fmt::format("{:.7g}", fmt::join(scalar.values, ", ")),
                            scalar.unit.label(units));
  }
  for (const Table& table : result.tables) json[table.name] = objects_of(table);
  if (!result.tables.empty()) text += aligned_text_of(result.tables.back());
  if (!result.footnote.empty()) text += result.footnote + '\n';
}

}  // namespace

Json objects_of(const Table& table) {
  const std::vector<std::string> headings = table.headings();
  Json list = Json::array();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    Json& object = list.emplace_back();
    const std::vector<double> values = table.row(row);
    for (std::size_t k = 0; k < values.size(); ++k) object[headings[k]] = values[k];
  }
  return list;
}

std::string labelled_line(std::string_view label, int width, std::string_view value, std::string_view unit) {
  const bool is_multiple = unit.find_first_of("0123456789") == 0;  // as GADGET's 0.978 Gyr is
  const std::string_view gap = is_multiple ? ", in units of " : " ";
  return fmt::format("{:<{}} {}{}{}\n", label, width - 1, value, unit.empty() ? "" : gap, unit);
}

void measure(const Options& options, Json& json, std::string& text) {
  const analysis::Measurement& measurement = *analysis::find_measurement(options.command);
  const std::array locks = {require_writable(options, options.output, "--output"),
                            require_writable(options, options.plot, "--plot")};
  require_table_ending(options.output);
  check_plot_ending(options.plot);
  Source input = open_scene(options);
  const Scene& scene = input.scene;
  const bool simulates = measurement.subject == analysis::Subject::simulation;
  if (!simulates) input.scene.dt = 1;  // so that no time is spent on fitting it
  Snapshot start = start_and_tell(input);
  std::optional<Simulation> simulation;
  analysis::Observation now = simulates ? analysis::Observation(simulation.emplace(scene, std::move(start)))
                                        : analysis::Observation(scene, std::move(start));
  const std::array readings = {
      studio::Reading{scene, analysis::measure(measurement, now, options.arguments)}};
  const analysis::Result& result = readings[0].result;

  for (const std::string& note : result.notes) say("note", note);
  write_output(options, [&](io::OutputFile& file) {
    file.write(csv_of(result.tables.empty() ? result.scalars : result.tables[0]));
  });
  if (!options.plot.empty()) {
    const auto plot = std::ranges::find(measurement.plots, options.chart, &analysis::Plot::name);
    studio::save_chart(options.plot, studio::chart_of(*plot, readings),
                       options.white ? render::Paper::white : render::Paper::dark);
  }

  const Snapshot& snapshot = now.snapshot();
  const std::string_view units = kUnitSystemNames[static_cast<std::size_t>(scene.units)];
  json = {{"time", snapshot.time}, {"box", scene.periodic}, {"units", units}};
  text = fmt::format("{} particles at time {:g}", snapshot.particles.size(), snapshot.time);
  if (scene.cosmology.expands()) {
    json["redshift"] = redshift_at(snapshot.scale_factor);
    text +=
        fmt::format(" and redshift {:g}; comoving, with no factor of h", redshift_at(snapshot.scale_factor));
  }
  text += fmt::format(", in {} units\n", units);
  report_result(result, units_of(scene.units), json, text);
}

}  // namespace sombrero::cli
