#include "render/all_sky/graticule.h"

#include <fmt/format.h>

#include <functional>

#include "render/all_sky/hammer.glsl.h"
#include "render/palette.h"

namespace sombrero::render {
namespace {

constexpr Colour kGraticuleInk(0.55F, 0.68F, 0.9F, 0.2F);
constexpr Colour kGraticuleLabel(0.72F, 0.8F, 0.95F, 0.9F);

/// The largest spacing in degrees that divides 90 and is at most `wanted`.
double graticule_spacing(double wanted) {
  for (const double spacing : {30.0, 15.0, 10.0, 5.0, 2.0, 1.0, 0.5, 0.2, 0.1, 0.05}) {
    if (spacing <= wanted) return spacing;
  }
  return 0.02;
}

/// The multiples of `spacing` from `range.x` up to `range.y`.
std::vector<double> multiples_within(glm::dvec2 range, double spacing) {
  std::vector<double> values;
  for (auto k = static_cast<int>(std::ceil(range.x / spacing)); k * spacing < range.y; ++k)
    values.push_back(k * spacing);
  return values;
}

class GraticulePainter {
 public:
  GraticulePainter(Pen& pen, const SkyLens& lens) : pen_(pen), lens_(lens) {}

  /// Joins the points for a parameter from `range.x` to `range.y`, except across the map's edge.
  void curve(glm::dvec2 range, const std::function<Point(double)>& point_at) {
    constexpr int kSegments = 120;
    const auto longest = static_cast<float>(12 / lens_.degrees_per_pixel());
    const Rect& area = lens_.area();
    Point from = point_at(range.x);
    for (int k = 1; k <= kSegments; ++k) {
      const Point to = point_at(glm::mix(range.x, range.y, static_cast<double>(k) / kSegments));
      if (glm::distance(from, to) < longest && (area.contains(from) || area.contains(to)))
        pen_.line(from, to, kGraticuleInk, pen_.hairline());
      from = to;
    }
  }

  /// Leaves out a label that would be cut off, or cover another.
  void label(Point position, Point anchor, const std::string& text) {
    const Point size(pen_.width_of(text), pen_.em());
    const Rect box{position - anchor * size, position + (1.0F - anchor) * size};
    const auto overlaps = [&](const Rect& other) {
      return glm::all(glm::lessThan(glm::abs(box.centre() - other.centre()), 0.6F * (size + other.size())));
    };
    if (!lens_.area().contains(box.low) || !lens_.area().contains(box.high) ||
        std::ranges::any_of(labels_, overlaps))
      return;
    labels_.push_back(box);
    pen_.label(position + pen_.hairline(), anchor, text, kTextBackdrop);
    pen_.label(position, anchor, text, kGraticuleLabel);
  }

 private:
  Pen& pen_;
  const SkyLens& lens_;
  std::vector<Rect> labels_;
};

}  // namespace

void draw_graticule(Pen& pen, const SkyLens& lens, const View& view) {
  GraticulePainter painter(pen, lens);
  painter.curve({0, 2 * kPi}, [&](double angle) {
    return lens.pixel_of(kHammerHalfHeight * glm::dvec2(2 * std::cos(angle), std::sin(angle)));
  });

  // Everything in the picture lies within this angle of its middle.
  const glm::dvec2 half = glm::degrees(lens.half_size());
  const double reach = 1.2 * glm::length(half);
  const glm::dvec2 latitudes = glm::clamp(view.latitude + glm::dvec2(-reach, reach), -90.0, 90.0);
  const double narrowing = std::cos(glm::radians(view.latitude));
  const double width = std::abs(view.latitude) + reach >= 90
                           ? 180
                           : glm::degrees(std::asin(std::sin(glm::radians(reach)) / narrowing));
  const glm::dvec2 longitudes = view.longitude + glm::dvec2(-width, width);
  const double step = graticule_spacing(std::min(half.y, half.x / 2) / 1.5);
  const std::vector<double> meridians =
      multiples_within(longitudes, graticule_spacing(step / std::max(narrowing, 1e-3) + width / 30));
  std::vector<double> parallels = multiples_within(latitudes, step);
  std::erase_if(parallels, [](double latitude) { return std::abs(latitude) > 89.999; });
  for (const double longitude : meridians)
    painter.curve(latitudes, [&](double latitude) { return lens.pixel_at({longitude, latitude}); });
  for (const double latitude : parallels)
    painter.curve(longitudes, [&](double longitude) { return lens.pixel_at({longitude, latitude}); });

  // Labels follow one meridian and one parallel, away from the middle, where the subject is.
  const double side =
      std::min(view.longitude + std::min(0.8 * half.x / std::max(narrowing, 1e-3), 0.9 * width),
               view.longitude + 179.9);
  const bool is_whole = half.x > 162 && view.latitude == 0;
  for (const double latitude : parallels) {
    painter.label(lens.pixel_at({is_whole ? view.longitude + 179.9 : side, latitude}), {-0.15F, 1},
                  latitude == 0 ? "0°" : fmt::format("{:+g}°", latitude));
  }
  const double below = step * std::ceil((view.latitude - std::min(0.7 * half.y, 40.0)) / step);
  for (const double longitude : meridians) {
    painter.label(lens.pixel_at({longitude, below > -75 ? below : -90 + 2 * step}), {0.5F, -0.1F},
                  fmt::format("{:g}°", std::fmod(longitude + 720, 360)));
  }
}

}  // namespace sombrero::render
