#pragma once

#include <optional>
#include <vector>

#include "render/palette.h"

namespace sombrero::render {

struct Axis {
  std::string label;         // with its unit
  bool logarithmic = false;  // a linear y axis always includes zero
};

struct Series {
  std::string name;
  Colour colour;
  std::vector<glm::dvec2> points;
  bool dotted = false;  // draws a marker at each point
  bool dashed = false;  // distinguishes it from another series of the same colour
  /// The x of each point that was extrapolated rather than measured. They are drawn hollow.
  std::vector<double> extrapolated = {};
  bool joined = true;  // whether lines connect its points
};

/// A labelled reference line across the chart.
struct Rule {
  enum class Across { x, y };
  Across axis;
  double value = 0;
  std::string text;
  Colour colour = kInk;
};

struct Chart {
  Axis x, y;
  std::vector<Series> series;
  std::vector<Rule> rules;
};

/// A chart's background. Colours are specified for a dark one, and keep their hues on white.
enum class Paper { dark, white };
Colour colour_of(Paper paper);

/// With a `pointer` over the chart, marks the nearest point of each series and returns their values as text.
std::string draw_chart(Pen& pen, const Chart& chart, const Rect& area,
                       std::optional<Point> pointer = std::nullopt, Paper paper = Paper::dark);

/// One row per point: the series, x and y.
std::string chart_csv(const Chart& chart);

}  // namespace sombrero::render
