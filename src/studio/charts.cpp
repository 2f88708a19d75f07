#include "studio/charts.h"

#include <map>

#include "render/image_pen.h"
#include "render/number_text.h"
#include "render/svg_pen.h"
#include "scene/gas_scale.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/png.h"
#include "studio/method_style.h"

namespace sombrero::studio {
namespace {

using render::Chart;
using render::distinct_colour;
using render::Rule;
using render::Series;
using render::with_unit;

render::Axis time_axis(const Report& report) {
  return {with_unit("time", units_of(report.input.scene.units).time)};
}

/// A method keeps its colour on the GPU, where its line is dashed.
Series series_for(const Contender& contender) {
  return {.name = label_of(contender),
          .colour = colour_of(contender.method),
          .dashed = contender.device == Device::gpu};
}

Series series_for(Component component) {
  // The usual colours of rotation curves: a blue disc, an orange bulge and a violet halo.
  constexpr std::array<std::size_t, kComponentNames.size()> kColours = {6, 1, 0, 4, 5, 2, 7, 7, 3};
  return {std::string(name_of(component)), distinct_colour(kColours[static_cast<std::size_t>(component)])};
}

Chart profile_chart(const Report& report, const render::Axis& axis, double GalaxyStructure::Shell::*measure) {
  Chart chart{{with_unit("radius", units_of(report.input.scene.units).length), axis.logarithmic}, axis};
  if (!report.rotation) return chart;
  for (const auto& [component, shells] : report.rotation->profiles) {
    Series series = series_for(component);
    for (std::size_t r = 0; r < shells.size(); ++r) {
      if (shells[r].*measure > 0) series.points.emplace_back(report.rotation->radii[r], shells[r].*measure);
    }
    if (series.points.size() > 2) chart.series.push_back(std::move(series));
  }
  return chart;
}

Series track_of(const Report& report, Series series,
                const std::function<double(const RotationCurves::Moment&)>& measure) {
  if (!report.rotation) return series;
  for (const RotationCurves::Moment& moment : report.rotation->track)
    series.points.emplace_back(moment.time, measure(moment));
  return series;
}

}  // namespace

Chart sweep_chart(std::span<const Measurement> results) {
  Chart chart{{"particles", true}, {"time for forces (s)", true}};
  const bool one_device = std::ranges::all_of(
      results, [&](const Measurement& result) { return result.device == results[0].device; });
  for (const Measurement& result : results) {
    const Contender contender = result.contender();
    auto series = std::ranges::find(chart.series, label_of(contender), &Series::name);
    if (series == chart.series.end()) {
      series = chart.series.insert(series, series_for(contender));
      series->dotted = true;
      if (const std::optional<double> count = crossover(contender, results)) {
        const std::string winner = one_device ? std::string(name_of(contender.method)) : series->name;
        chart.rules.push_back({Rule::Across::x, *count,
                               fmt::format("{} wins from {}", winner, crossover_text(*count)),
                               series->colour});
      }
    }
    series->points.emplace_back(result.particles, result.seconds);
    if (result.extrapolated_from > 0) series->extrapolated.push_back(series->points.back().x);
  }
  for (Series& series : chart.series)
    std::ranges::sort(series.points, {}, [](const glm::dvec2& point) { return point.x; });
  return chart;
}

Chart error_histogram(std::span<const Measurement> results) {
  constexpr double kBinsADecade = 4;
  Chart chart{{"relative force error", true}, {"particles (%)"}};
  for (const Measurement& result : results) {
    std::map<int, double> bins;
    for (const double error : result.errors)
      bins[static_cast<int>(std::floor(kBinsADecade * std::log10(std::clamp(error, 1e-9, 1e3))))] +=
          100.0 / static_cast<double>(result.errors.size());
    Series& series = chart.series.emplace_back(series_for(result.contender()));
    if (bins.empty()) continue;
    double last = 0;
    for (int bin = bins.begin()->first, end = bins.rbegin()->first + 1; bin <= end; ++bin) {
      const double edge = std::pow(10, bin / kBinsADecade);
      series.points.insert(series.points.end(), {{edge, last}, {edge, bins[bin]}});
      last = bins[bin];
    }
  }
  return chart;
}

Chart energy_chart(const Report& report) {
  const Scene& scene = report.input.scene;
  Chart chart{
      time_axis(report),
      {"energy drift (%)"},
      {{label_of(variant_of(scene, report.variant && report.variant->universe)), colour_of(scene.method)}}};
  if (report.variant) {
    chart.series.push_back({.name = label_of(*report.variant),
                            .colour = colour_of(report.variant->method),
                            .dashed = report.variant->method == scene.method});
  }
  for (const History::Sample& sample : report.history->samples()) {
    for (std::size_t run = 0; run < chart.series.size(); ++run)
      chart.series[run].points.emplace_back(sample.time, 100 * sample.energy_drift[run]);
  }
  return chart;
}

Chart divergence_chart(const Report& report) {
  Chart chart{time_axis(report),
              {with_unit("median distance between twins", units_of(report.input.scene.units).length), true},
              {{"divergence", render::kInk}}};
  for (const History::Sample& sample : report.history->samples()) {
    if (sample.divergence > 0 && sample.time != report.history->samples().front().time)
      chart.series[0].points.emplace_back(sample.time, sample.divergence);
  }
  return chart;
}

Chart timing_chart(const Report& report) {
  using Timing = History::Timing;
  Chart chart{time_axis(report), {"step time by phase (ms)", true}};
  for (const auto& [name, phase] : {std::pair("forces", &Timing::forces),
                                    {"moving", &Timing::moving},
                                    {"plots", &Timing::measuring},
                                    {"drawing", &Timing::drawing}}) {
    Series& series = chart.series.emplace_back(Series{name, distinct_colour(chart.series.size())});
    for (const Timing& timing : report.history->timings())
      series.points.emplace_back(timing.time, std::max(1000 * timing.*phase, 0.01));
  }
  return chart;
}

Chart star_formation_chart(const Report& report) {
  constexpr double kShortestBin = 5;  // Myr
  constexpr double kMostBins = 60;
  const UnitSystem units = report.input.scene.units;
  Chart chart{time_axis(report), {"star formation (Msun/yr)"}, {{"stars born", distinct_colour(1)}}};
  const std::span<const double> births =
      report.columns ? report.columns->optional_column("birth_time") : std::span<const double>();
  double first = report.time;
  for (const double birth : births) first = std::fmin(first, birth);
  if (units == UnitSystem::n_body || !std::isfinite(first)) return chart;
  // Bins keep their edges as time goes on, until they double. Each ends with its last births.
  const double shortest = kShortestBin / megayears_in_unit(units);
  const double width =
      shortest *
      std::exp2(std::ceil(std::log2(std::max((report.time - first) / (kMostBins * shortest), 1.0))));
  const double start = width * (std::ceil(first / width) - 1);
  std::vector<double> masses(
      static_cast<std::size_t>(std::clamp((report.time - start) / width, 0.0, 2 * kMostBins)));
  for (std::size_t i = 0; i < births.size(); ++i) {
    const double bin = std::ceil((births[i] - start) / width) - 1;
    if (bin >= 0 && bin < static_cast<double>(masses.size()))
      masses[static_cast<std::size_t>(bin)] += report.columns->mass[i];
  }
  for (std::size_t bin = 0; bin < masses.size(); ++bin)
    chart.series[0].points.emplace_back(start + width * (static_cast<double>(bin) + 0.5),
                                        suns_a_year_in_unit(units) * masses[bin] / width);
  return chart;
}

Chart rotation_chart(const Report& report) {
  const Scene& scene = report.input.scene;
  const Units units = units_of(scene.units);
  Chart chart{{with_unit("radius", units.length)},
              {with_unit("circular speed", units.velocity)},
              {{"total", render::kInk}}};
  if (!report.rotation) return chart;
  const RotationCurves& curves = *report.rotation;
  double fastest = 0;
  for (std::size_t r = 0; r < curves.radii.size(); ++r) {
    double squares = 0;
    for (const auto& [component, speeds] : curves.speeds) squares += speeds[r] * std::abs(speeds[r]);
    chart.series[0].points.emplace_back(curves.radii[r], std::sqrt(std::max(squares, 0.0)));
    fastest = std::max(fastest, chart.series[0].points.back().y);
  }
  for (const auto& [component, speeds] : curves.speeds) {
    if (std::ranges::max(speeds) < 0.03 * fastest) continue;
    Series& series = chart.series.emplace_back(series_for(component));
    for (std::size_t r = 0; r < speeds.size(); ++r)
      series.points.emplace_back(curves.radii[r], std::max(speeds[r], 0.0));
  }
  const double observed =
      curves.galaxy < scene.galaxies.size() ? scene.galaxies[curves.galaxy].observed_speed : 0;
  if (observed > 0)
    chart.rules.push_back({Rule::Across::y, observed, fmt::format("observed: {:g}", observed)});
  return chart;
}

Chart density_chart(const Report& report) {
  const Units units = units_of(report.input.scene.units);
  const std::string unit =
      units.mass.empty() ? ""
                         : fmt::format("{}/{}^{}", units.mass, units.length, report.input.scene.dimensions);
  return profile_chart(report, {with_unit("density", unit), true}, &GalaxyStructure::Shell::density);
}

Chart dispersion_chart(const Report& report) {
  return profile_chart(report, {with_unit("dispersion", units_of(report.input.scene.units).velocity)},
                       &GalaxyStructure::Shell::dispersion);
}

Chart centre_chart(const Report& report) {
  Chart chart{time_axis(report), {with_unit("centre", units_of(report.input.scene.units).length)}};
  for (int axis = 0; axis < report.input.scene.axes(); ++axis) {
    chart.series.push_back(
        track_of(report, {std::string(1, "xyz"[axis]), distinct_colour(axis)},
                 [axis](const RotationCurves::Moment& moment) { return moment.centre[axis]; }));
  }
  return chart;
}

Chart bound_mass_chart(const Report& report) {
  return {time_axis(report),
          {with_unit("bound mass", units_of(report.input.scene.units).mass)},
          {track_of(report, {"bound mass", render::kInk}, &RotationCurves::Moment::bound_mass)}};
}

Chart pattern_speed_chart(const Report& report) {
  return {time_axis(report),
          {with_unit("pattern speed", unit_label(Quantity::angular_speed, report.input.scene.units))},
          {track_of(report, {"bar", render::kInk}, &RotationCurves::Moment::pattern_speed)}};
}

void save_chart(const std::string& path, const Chart& chart, render::Paper paper) {
  if (io::ending_of(path) != ".svg" && io::ending_of(path) != ".png")
    throw InputError("{}: end the name in .png or .svg", path);
  constexpr glm::ivec2 kSize(1000, 640);
  constexpr float kEm = 20;
  const auto draw = [&](render::Pen& pen) {
    pen.fill({render::Point(0), kSize}, render::colour_of(paper));
    draw_chart(pen, chart, {render::Point(kEm), render::Point(kSize) - kEm}, std::nullopt, paper);
  };
  if (io::ending_of(path) == ".svg") {
    render::SvgPen pen(kSize, kEm);
    draw(pen);
    return io::write_file(path, pen.document());
  }
  Image image{kSize.x, kSize.y, std::vector<std::uint8_t>(std::size_t{3} * kSize.x * kSize.y)};
  render::ImagePen pen(image, kEm);
  draw(pen);
  io::save_png(path, image);
}

}  // namespace sombrero::studio
