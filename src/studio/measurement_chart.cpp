#include "studio/measurement_chart.h"

#include "render/number_text.h"
#include "scene/expansion.h"
#include "scene/gas_scale.h"

namespace sombrero::studio {
namespace {

using analysis::Column;
using analysis::Curve;
using analysis::Plot;

/// The unit that a column is plotted in.
struct ChartUnit {
  std::string label;
  double factor = 1;
};

ChartUnit chart_unit(const Plot& plot, analysis::Unit unit, const Scene& scene) {
  Units names = units_of(scene.units);
  if (!plot.in_h_units || !scene.cosmology.expands() || scene.units == UnitSystem::n_body)
    return {unit.label(names)};
  const double factor = std::pow(solar_masses_in_unit(scene.units) * scene.cosmology.h(), unit.powers.mass) /
                        std::pow(megaparsec_over_h(scene), unit.powers.length);
  names.mass = "Msun/h";
  names.length = unit.powers.length < 0 ? "h/Mpc" : "Mpc/h";
  unit.powers.length = std::abs(unit.powers.length);
  return {unit.label(names), factor};
}

std::vector<Curve> curves_of(const Plot& plot, const analysis::Table& table, const Reading& reading) {
  std::vector<Curve> curves;
  for (const Column& y : table.columns) {
    if (y.name != plot.y.column && y.name != plot.theory.column) continue;
    const Column& x = table.at(plot.x.column);
    for (std::size_t part = 0; part < y.width(); ++part) {
      Curve curve{plot.legend, {}, y.component, plot.colour, y.name == plot.theory.column};
      if (y.component) curve.name = name_of(*y.component);
      if (!y.parts.empty()) {
        curve.name = y.parts[part].substr(y.parts[part].rfind('_') + 1);
        curve.colour = part;
        if (curve.name == "z" && reading.scene.axes() == 2) continue;
      }
      for (std::size_t row = 0; row < table.rows(); ++row) {
        if (!plot.y.logarithmic || y.at(row, part) > 0) curve.points.emplace_back(x.at(row), y.at(row, part));
      }
      curves.push_back(std::move(curve));
    }
  }
  if (plot.trim != nullptr) plot.trim(curves, reading.result);
  return curves;
}

/// `run` is the reading's index in the chart.
render::Series styled_series(const Plot& plot, const Curve& curve, const std::string& run_name,
                             std::size_t run) {
  // The usual colours of rotation curves: a blue disc, an orange bulge and a violet halo.
  constexpr std::array<std::size_t, kComponentNames.size()> kColours = {6, 1, 0, 4, 5, 2, 7, 7, 3};
  render::Series series{curve.name, render::kInk, curve.points};
  series.dotted = plot.is_scatter;
  series.joined = !plot.is_scatter;
  if (!plot.theory.column.empty()) {
    series.colour = render::distinct_colour(run);
    (curve.is_theory ? series.dashed : series.dotted) = true;
    if (!run_name.empty()) series.name = run_name;
    if (curve.is_theory) series.name = run == 0 ? plot.theory.label : run_name + ", in theory";
    return series;
  }
  if (curve.colour) series.colour = render::distinct_colour(*curve.colour);
  if (curve.component)
    series.colour = render::distinct_colour(kColours[static_cast<std::size_t>(*curve.component)]);
  if (!run_name.empty()) series.name += ", " + run_name;
  series.dashed = run > 0;
  return series;
}

}  // namespace

render::Chart chart_of(const Plot& plot, std::span<const Reading> readings) {
  render::Chart chart{{plot.x.label, plot.x.logarithmic}, {plot.y.label, plot.y.logarithmic}};
  for (std::size_t run = 0; run < readings.size(); ++run) {
    const Reading& reading = readings[run];
    const analysis::Table& table = plot.table.empty() ? reading.history : reading.result.table(plot.table);
    if (table.find(plot.y.column) == nullptr) continue;
    const ChartUnit x = chart_unit(plot, table.at(plot.x.column).unit, reading.scene);
    const ChartUnit y = chart_unit(plot, table.at(plot.y.column).unit, reading.scene);
    chart.x.label = render::with_unit(plot.x.label, x.label);
    chart.y.label = render::with_unit(plot.y.label, y.label);
    for (Curve& curve : curves_of(plot, table, reading)) {
      if (curve.is_theory && curve.points.empty()) continue;
      for (glm::dvec2& point : curve.points) point *= glm::dvec2(x.factor, y.factor);
      chart.series.push_back(styled_series(plot, curve, reading.name, run));
    }
    if (const Column* const level = reading.result.scalars.find(plot.level.column)) {
      const double value = level->at(0) * y.factor;
      chart.rules.push_back(
          {render::Rule::Across::y, value, fmt::format("{}: {:g}", plot.level.label, value)});
    }
  }
  return chart;
}

}  // namespace sombrero::studio
