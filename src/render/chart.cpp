#include "render/chart.h"
#include "render/number_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <tuple>
#include <utility>

namespace sombrero::render {
namespace {

constexpr Colour kGrid(1, 1, 1, 0.09F);

/// On a white background, greys are inverted, and bright hues are darkened until they are legible.
Colour adapted_to(Paper paper, const Colour& colour) {
  constexpr float kMaxGreyChroma = 0.15F;
  constexpr float kLightestOnWhite = 0.45F;  // in luma
  if (paper == Paper::dark) return colour;
  const glm::vec3 rgb(colour);
  const float least = std::min({rgb.r, rgb.g, rgb.b});
  const float most = std::max({rgb.r, rgb.g, rgb.b});
  if (most - least < kMaxGreyChroma) return {glm::vec3(1 - most), colour.a};
  const glm::vec3 deeper = (rgb - least / 2) * (most / (most - least / 2));
  const float luma = glm::dot(deeper, glm::vec3(0.3F, 0.59F, 0.11F));
  return {deeper * std::min(1.0F, kLightestOnWhite / luma), colour.a};
}

/// One axis fitted to the data. On a logarithmic axis, `low_` and `high_` are logarithms.
class AxisScale {
 public:
  AxisScale(const Chart& chart, int axis) : logarithmic_((axis == 0 ? chart.x : chart.y).logarithmic) {
    for (const Series& series : chart.series) {
      for (const glm::dvec2& point : series.points) include(point[axis]);
    }
    for (const Rule& rule : chart.rules) {
      if (static_cast<int>(rule.axis) == axis) include(rule.value);
    }
    if (axis == 1 && !logarithmic_) include(0);
    if (low_ > high_) low_ = high_ = 0;
    if (high_ - low_ <= 1e-9 * std::abs(high_)) high_ += std::max(1.0, 1e-6 * std::abs(high_));
    if (logarithmic_ && high_ - low_ < 1)
      std::tie(low_, high_) = std::pair(std::floor(low_), std::ceil(high_));
    if (axis == 1) high_ += 0.08 * (high_ - low_);
  }

  [[nodiscard]] bool is_plottable(double value) const { return std::isfinite(scaled(value)); }
  [[nodiscard]] float fraction_of(double value) const {
    return static_cast<float>((scaled(value) - low_) / (high_ - low_));
  }

  /// Tick positions at round values, at most `max_count` of them.
  [[nodiscard]] std::vector<double> ticks(float max_count) const {
    if (logarithmic_) {
      if (std::vector<double> finer = ticks_within_decades(max_count); !finer.empty()) return finer;
    }
    const double finest = (high_ - low_) / std::max(max_count, 2.0F);
    double step = nice_number_below(finest);
    if (step < finest) step = nice_number_below(2.6 * step);
    if (logarithmic_) step = std::ceil(finest);
    std::vector<double> values;
    for (auto k = static_cast<std::int64_t>(std::ceil(low_ / step - 1e-9));
         static_cast<double>(k) <= high_ / step + 1e-9; ++k) {
      const double tick = static_cast<double>(k) * step;
      values.push_back(logarithmic_ ? std::pow(10, tick) : tick);
    }
    return values;
  }

 private:
  /// Ticks at 1, 2 and 5, or at 1 and 3, times the powers of ten, for an axis that spans fewer than three
  /// such powers. Empty if the axis is longer, or has no room for them.
  [[nodiscard]] std::vector<double> ticks_within_decades(float max_count) const {
    std::vector<double> values;
    if (std::floor(high_ + 1e-9) - std::ceil(low_ - 1e-9) >= 2) return values;
    const double decades_per_tick = (high_ - low_) / std::max(max_count, 2.0F);
    if (decades_per_tick > 0.7) return values;
    const std::vector<double> mantissas =
        decades_per_tick < 0.3 ? std::vector<double>{1, 2, 5} : std::vector<double>{1, 3};
    for (auto decade = static_cast<int>(std::floor(low_)); decade <= high_ + 1e-9; ++decade) {
      for (const double mantissa : mantissas) {
        const double tick = decade + std::log10(mantissa);
        if (tick >= low_ - 1e-9 && tick <= high_ + 1e-9) values.push_back(mantissa * std::pow(10, decade));
      }
    }
    return values;
  }

  [[nodiscard]] double scaled(double value) const { return logarithmic_ ? std::log10(value) : value; }
  void include(double value) {
    if (!is_plottable(value)) return;
    low_ = std::min(low_, scaled(value));
    high_ = std::max(high_, scaled(value));
  }

  bool logarithmic_;
  double low_ = HUGE_VAL;
  double high_ = -HUGE_VAL;
};

class Drawing {
 public:
  Drawing(Pen& pen, const Chart& chart, const Rect& area, Paper paper)
      : pen_(pen), chart_(chart), paper_(paper), x_(chart, 0), y_(chart, 1) {
    pen_.text(area.low, chart.y.label, ink(kInk));
    const float top = draw_legend(area.low + Point(0, 1.1F * em_), area.high.x);
    plot_ = {{area.low.x, top + 0.5F * em_}, area.high - Point(0.4F * em_, 2.3F * em_)};
    draw_axes();
  }

  void draw_data() {
    for (const Series& series : chart_.series) draw_series(series);
    std::vector<std::pair<Point, const Rule*>> labels;
    float row = plot_.low.y;
    for (const Rule& rule : chart_.rules) {
      const Colour colour = ink(rule.colour);
      const Colour faint(glm::vec3(colour), 0.6F);
      if (rule.axis == Rule::Across::x) {
        const float x = x_of(rule.value);
        draw_dashes({x, plot_.low.y}, {x, plot_.high.y}, faint, pen_.hairline());
        const float width = pen_.width_of(rule.text) + 0.3F * em_;
        labels.emplace_back(glm::round(Point(std::max(x - width, plot_.low.x + 0.3F * em_), row)), &rule);
        row += em_;
      } else {
        const float y = y_of(rule.value);
        draw_dashes({plot_.low.x, y}, {plot_.high.x, y}, faint, pen_.hairline());
        labels.emplace_back(label_position_along(y, pen_.width_of(rule.text)), &rule);
      }
    }
    // Labels are drawn last, on a patch of background, because other reference lines cross them.
    for (const auto& [corner, rule] : labels) {
      pen_.fill({corner, corner + Point(pen_.width_of(rule->text), em_)},
                {glm::vec3(colour_of(paper_)), 0.8F});
      pen_.text(corner, rule->text, ink(rule->colour));
    }
  }

  std::string mark_nearest(Point pointer) {
    std::string values;
    if (!plot_.contains(pointer)) return values;
    for (const Series& series : chart_.series) {
      const auto gap = [&](const glm::dvec2& point) {
        return to_pixel(point) ? std::abs(x_of(point.x) - pointer.x) : HUGE_VALF;
      };
      const auto nearest = std::ranges::min_element(series.points, {}, gap);
      if (nearest == series.points.end() || !to_pixel(*nearest)) continue;
      pen_.dot({x_of(nearest->x), y_of(nearest->y)}, 0.25F * em_, ink(series.colour));
      values +=
          fmt::format("\n{}: {} at {}{}", series.name, short_number(nearest->y), short_number(nearest->x, 4),
                      is_extrapolated(series, *nearest) ? ", extrapolated" : "");
    }
    return values.empty() ? values : fmt::format("{} by {}{}", chart_.y.label, chart_.x.label, values);
  }

 private:
  static bool is_extrapolated(const Series& series, const glm::dvec2& point) {
    return std::ranges::count(series.extrapolated, point.x) > 0;
  }
  [[nodiscard]] Colour ink(const Colour& colour) const { return adapted_to(paper_, colour); }
  [[nodiscard]] float x_of(double value) const {
    return glm::mix(plot_.low.x, plot_.high.x, x_.fraction_of(value));
  }
  [[nodiscard]] float y_of(double value) const {
    return glm::mix(plot_.high.y, plot_.low.y, y_.fraction_of(value));
  }
  [[nodiscard]] std::optional<Point> to_pixel(const glm::dvec2& point) const {
    return x_.is_plottable(point.x) && y_.is_plottable(point.y)
               ? std::optional(Point(x_of(point.x), y_of(point.y)))
               : std::nullopt;
  }

  /// The top left corner for the label of a horizontal line: above or below it, where the fewest curves pass.
  [[nodiscard]] Point label_position_along(float y, float width) const {
    constexpr int kCandidates = 8;
    Point best(plot_.high.x - width, y - em_);
    int fewest = INT_MAX;
    for (int k = 0; k <= kCandidates; ++k) {
      const float x =
          glm::mix(plot_.high.x - width, plot_.low.x + 0.3F * em_, static_cast<float>(k) / kCandidates);
      for (const float top : {y - 1.1F * em_, y + 0.15F * em_}) {
        const int crossings = curves_through({{x, top}, {x + width, top + em_}});
        if (crossings >= fewest || top < plot_.low.y - 0.5F * em_ || top + em_ > plot_.high.y) continue;
        fewest = crossings;
        best = {x, top};
      }
    }
    return glm::round(best);
  }

  /// Counts the segments whose bounding boxes meet the box.
  [[nodiscard]] int curves_through(const Rect& box) const {
    int count = 0;
    for (const Series& series : chart_.series) {
      for (std::size_t i = 1; i < series.points.size(); ++i) {
        const std::optional<Point> from = to_pixel(series.points[i - 1]), to = to_pixel(series.points[i]);
        if (from && to && glm::all(glm::lessThan(glm::min(*from, *to), box.high)) &&
            glm::all(glm::greaterThan(glm::max(*from, *to), box.low)))
          ++count;
      }
    }
    return count;
  }

  void draw_hollow_dot(Point centre, const Colour& colour) {
    pen_.dot(centre, 0.27F * em_, colour);
    pen_.dot(centre, 0.27F * em_ - 1.3F * pen_.hairline(), colour_of(paper_));
  }

  void draw_series(const Series& series) {
    const Colour colour = ink(series.colour);
    std::optional<Point> last;
    float travelled = 0;
    for (const glm::dvec2& point : series.points) {
      const std::optional<Point> here = to_pixel(point);
      if (here && last && series.dashed) {
        draw_dashes(*last, *here, colour, stroke_, travelled);
        travelled += glm::distance(*last, *here);
      } else if (here && last) {
        pen_.line(*last, *here, colour, stroke_);
      }
      if (series.joined) last = here;
    }
    if (!series.dotted && series.points.size() != 1) return;
    for (const glm::dvec2& point : series.points) {
      const std::optional<Point> here = to_pixel(point);
      if (here && is_extrapolated(series, point)) {
        draw_hollow_dot(*here, colour);
      } else if (here) {
        pen_.dot(*here, 0.18F * em_, colour);
      }
    }
  }

  /// Draws the legend, and returns the y of its lower edge.
  float draw_legend(Point start, float right) {
    if (chart_.series.size() < 2) return start.y;
    Point at = start;
    // Draws a name, and returns the centre of the space for its marker.
    const auto entry = [&](std::string_view name) {
      const float width = 1.3F * em_ + pen_.width_of(name);
      if (at.x > start.x && at.x + width > right) at = {start.x, at.y + em_};
      pen_.text(glm::round(at + Point(1.3F * em_, 0)), name, ink(kFaintInk));
      return std::exchange(at, at + Point(width + 0.6F * em_, 0)) + Point(0.55F * em_);
    };
    bool extrapolates = false;
    for (const Series& series : chart_.series) {
      const Point middle = entry(series.name);
      for (const float side : {-em_, em_}) {
        pen_.line(middle + Point(series.dashed ? 0.2F * side : 0, 0), middle + Point(0.5F * side, 0),
                  ink(series.colour), 2 * stroke_);
      }
      extrapolates = extrapolates || !series.extrapolated.empty();
    }
    if (extrapolates) draw_hollow_dot(entry("extrapolated"), ink(kFaintInk));
    return at.y + em_;
  }

  void draw_axes() {
    const std::vector<double> rows = y_.ticks(plot_.size().y / (1.4F * em_));
    float widest = 2 * em_;
    for (const double value : rows) widest = std::max(widest, pen_.width_of(short_number(value)));
    plot_.low.x += widest + 0.3F * em_;
    for (const double value : rows) {
      const float y = y_of(value);
      pen_.line({plot_.low.x, y}, {plot_.high.x, y}, ink(kGrid), pen_.hairline());
      pen_.label({plot_.low.x - 0.3F * em_, y}, {1, 0.5F}, short_number(value), ink(kFaintInk));
    }
    for (const double value : x_.ticks(plot_.size().x / (3.2F * em_))) {
      const float x = x_of(value);
      pen_.line({x, plot_.low.y}, {x, plot_.high.y}, ink(kGrid), pen_.hairline());
      const std::string text = short_number(value, 5);
      pen_.label(
          {std::min(x, plot_.high.x + 0.4F * em_ - pen_.width_of(text) / 2), plot_.high.y + 0.2F * em_},
          {0.5F, 0}, text, ink(kFaintInk));
    }
    const Point corner(plot_.low.x, plot_.high.y);
    for (const Point end : {plot_.low, plot_.high}) pen_.line(corner, end, ink(kFaintInk), pen_.hairline());
    pen_.label({plot_.centre().x, plot_.high.y + 1.2F * em_}, {0.5F, 0}, chart_.x.label, ink(kFaintInk));
  }

  /// `travelled` is the length of the line before `from`, so that the dash pattern continues.
  void draw_dashes(Point from, Point to, const Colour& colour, float width, float travelled = 0) {
    const float pitch = 0.7F * em_;
    const float length = glm::distance(from, to);
    const float first = -std::fmod(travelled, pitch);
    for (int dash = 0; first + static_cast<float>(dash) * pitch < length; ++dash) {
      const float start = first + static_cast<float>(dash) * pitch;
      const Point ends = glm::clamp(Point(start, start + pitch / 2), 0.0F, length);
      if (ends.x < ends.y)
        pen_.line(glm::mix(from, to, ends.x / length), glm::mix(from, to, ends.y / length), colour, width);
    }
  }

  Pen& pen_;
  const Chart& chart_;
  Paper paper_;
  float em_ = pen_.em();
  float stroke_ = 1.5F * pen_.hairline();
  AxisScale x_, y_;
  Rect plot_;
};

}  // namespace

Colour colour_of(Paper paper) { return paper == Paper::dark ? kPaper : Colour(1); }

std::string draw_chart(Pen& pen, const Chart& chart, const Rect& area, std::optional<Point> pointer,
                       Paper paper) {
  Drawing drawing(pen, chart, area, paper);
  drawing.draw_data();
  return pointer ? drawing.mark_nearest(*pointer) : "";
}

std::string chart_csv(const Chart& chart) {
  std::string text = fmt::format("series,\"{}\",\"{}\"\n", chart.x.label, chart.y.label);
  for (const Series& series : chart.series) {
    for (const glm::dvec2& point : series.points)
      text += fmt::format("\"{}\",{},{}\n", series.name, point.x, point.y);
  }
  return text;
}

}  // namespace sombrero::render
