#include "studio/charts.h"

#include <map>

#include "render/image_pen.h"
#include "render/number_text.h"
#include "render/svg_pen.h"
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
