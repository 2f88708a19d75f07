// The command of every measurement.

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "scene/expansion.h"
#include "scene/magnitudes.h"
#include "studio/charts.h"
#include "studio/measurement_chart.h"

namespace sombrero::cli {
namespace {

using analysis::Column;
using analysis::Table;

/// Whole numbers stay exact, since they may be ids.
Json cell_of(const Column& column, std::size_t row, std::size_t part = 0) {
  return column.is_integer ? Json(column.integer_at(row)) : Json(column.at(row, part));
}

/// The headings, and then each row. `format` is for numbers that are not whole.
std::string lines_of(const Table& table, fmt::string_view format, bool is_aligned) {
  const std::vector<std::string> headings = table.headings();
  const auto line_of = [&](std::vector<std::string> cells) {
    for (std::size_t k = 0; is_aligned && k < cells.size(); ++k)
      cells[k] = fmt::format(" {:>{}}", cells[k], std::max<std::size_t>(headings[k].size() + 1, 12));
    return fmt::format("{}\n", fmt::join(cells, is_aligned ? "" : ","));
  };
  std::string text = line_of(headings);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::vector<std::string> cells;
    for (const Column& column : table.columns) {
      for (std::size_t part = 0; part < column.width(); ++part)
        cells.push_back(column.is_integer ? fmt::to_string(column.integer_at(row))
                                          : fmt::format(fmt::runtime(format), column.at(row, part)));
    }
    text += line_of(std::move(cells));
  }
  return text;
}

void report_result(const analysis::Result& result, const Units& units, bool wants_json, Json& json,
                   std::string& text) {
  if (!result.heading.empty()) text += result.heading + '\n';
  for (const Column& scalar : result.scalars.columns) {
    json[scalar.name] = scalar.parts.empty() ? cell_of(scalar, 0) : Json(scalar.values);
    if (result.tables.empty() && scalar.applies)
      text += labelled_line(scalar.name, 22, fmt::format("{:.7g}", fmt::join(scalar.values, ", ")),
                            scalar.unit.label(units));
  }
  const Table* printed = nullptr;
  for (const Table& table : result.tables) {
    if (wants_json) json[table.name] = objects_of(table);
    if (table.rows() > 0) printed = &table;
  }
  if (printed != nullptr && !wants_json) text += lines_of(*printed, "{:.5g}", true);
  if (!result.footnote.empty()) text += result.footnote + '\n';
}

}  // namespace

Json objects_of(const Table& table) {
  Json list = Json::array();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    Json& object = list.emplace_back();
    for (const Column& column : table.columns) {
      for (std::size_t part = 0; part < column.width(); ++part)
        object[column.heading(part)] = cell_of(column, row, part);
    }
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
  if (!simulates) skip_fitting_of_step(input.scene);
  Snapshot start = start_and_tell(input);
  std::optional<Simulation> simulation;
  analysis::Observation now = simulates ? analysis::Observation(simulation.emplace(scene, std::move(start)))
                                        : analysis::Observation(scene, std::move(start));
  const std::array readings = {
      studio::Reading{scene, analysis::measure(measurement, now, options.arguments)}};
  const analysis::Result& result = readings[0].result;

  for (const std::string& note : result.notes) say("note", note);
  write_output(options, [&](io::OutputFile& file) {
    file.write(lines_of(result.tables.empty() ? result.scalars : result.tables[0], "{}", false));
  });
  if (!options.plot.empty()) {
    const auto plot = std::ranges::find(measurement.plots, options.chart, &analysis::Plot::name);
    if (result.table(plot->table).rows() == 0)
      say("warning",
          fmt::format("the chart {} is empty, since the table {} has no rows", plot->name, plot->table));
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
  report_result(result, units_of(scene.units), options.json, json, text);
}

}  // namespace sombrero::cli
