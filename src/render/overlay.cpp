#include "render/overlay.h"

#include <fmt/format.h>

#include "platform/text.h"
#include "render/all_sky/graticule.h"
#include "render/appearance.h"
#include "render/number_text.h"

namespace sombrero::render {
namespace {

void draw_box(Pen& pen, const Subject& subject, const Lens& lens) {
  const auto corner = [&](int bits) {
    const Vec3 part(bits & 1, (bits >> 1) & 1, subject.dimensions == 3 ? bits >> 2 : 0.5);
    return lens.to_pixel(subject.stage.centre + subject.box_side() * (part - 0.5));
  };
  for (int bits = 0; bits < 1 << subject.dimensions; ++bits) {
    for (int axis = 0; axis < subject.dimensions; ++axis) {
      const std::optional<Point> from = corner(bits);
      const std::optional<Point> to = corner(bits | 1 << axis);
      if (from && to && from != to) pen.line(*from, *to, {0.6F, 0.7F, 0.9F, 0.55F}, pen.hairline());
    }
  }
}

void draw_arrows(Pen& pen, const FieldImage& field, const Lens& lens) {
  for (const auto& [tail, head] : field.arrows) {
    const std::optional<Point> from = lens.to_pixel(tail);
    const std::optional<Point> to = lens.to_pixel(head);
    if (from && to) pen.arrow(*from, *to, {0.55F, 0.95F, 1, 0.85F}, pen.hairline());
  }
}

void draw_host_markers(Pen& pen, const Subject& subject, const Lens& lens) {
  constexpr int kSides = 24;
  constexpr Colour kRing(1, 0.8F, 0.45F, 0.9F);
  for (const HostMarker& host : subject.hosts) {
    const std::optional<Point> centre = lens.to_pixel(host.position);
    if (!centre || !lens.area().contains(*centre)) continue;
    const auto corner = [&](int k) {
      return *centre +
             0.5F * pen.em() * Point(std::cos(2 * kPi * k / kSides), std::sin(2 * kPi * k / kSides));
    };
    for (int k = 0; k < kSides; ++k) pen.line(corner(k), corner(k + 1), kRing, 1.5F * pen.hairline());
    pen.tag(*centre + Point(pen.em(), 0), {0, 0.5F}, host.label, kRing);
  }
}

void draw_scale_bar(Pen& pen, const Subject& subject, const Lens& lens, Point left) {
  const double length = nice_number_below(lens.pixel() * lens.area().size().y / 4);
  const Point right = left + Point(length / lens.pixel(), 0);
  pen.line(left, right, kTextBackdrop, 4 * pen.hairline());
  pen.line(left, right, kInk, 1.5F * pen.hairline());
  for (const Point end : {left, right})
    pen.line(end, end - Point(0, 0.3F * pen.em()), kInk, 1.5F * pen.hairline());
  pen.tag((left + right) / 2.0F, {0.5F, 1.3F},
          fmt::format("{} {}", short_number(length), units_of(subject.units).length), kInk);
}

void draw_colour_bar(Pen& pen, const ColourScale& scale, Point bottom_right) {
  constexpr int kBands = 48;
  const float em = pen.em();
  const Point size(std::max(11 * em, pen.width_of(scale.title)), 3.1F * em);
  const Point corner = bottom_right - size;
  pen.fill({corner - 0.4F * em, bottom_right + 0.4F * em}, kTextBackdrop);
  pen.label(corner, {0, 0}, scale.title, kInk);
  for (int band = 0; band < kBands; ++band) {
    const auto edge = [&](int k, float y) {
      return glm::round(corner + Point(size.x * static_cast<float>(k) / kBands, y * em));
    };
    pen.fill({edge(band, 1.2F), edge(band + 1, 1.9F)},
             scale.colour_at(static_cast<float>(band) / (kBands - 1)));
  }
  const double middle = scale.logarithmic ? std::sqrt(scale.low * scale.high) : (scale.low + scale.high) / 2;
  for (const auto& [part, value] : {std::pair(0.0F, scale.low), {0.5F, middle}, {1.0F, scale.high}})
    pen.label(corner + Point(part * size.x, size.y), {part, 1}, short_number(value, 2), kInk);
}

std::vector<std::pair<std::string, Colour>> named_colours(const Subject& subject, const View& view) {
  constexpr std::size_t kLongestName = 60;  // bytes
  const Particles& particles = *subject.identities;
  std::vector<std::pair<std::string, Colour>> entries;
  if (view.colour == Colouring::galaxy) {
    for (std::size_t galaxy = 0; galaxy <= std::min<std::size_t>(particles.galaxy_count() - 1, 7); ++galaxy) {
      const bool is_named = galaxy < subject.galaxy_names.size() && !subject.galaxy_names[galaxy].empty();
      entries.emplace_back(is_named ? cut_short(subject.galaxy_names[galaxy], kLongestName)
                                    : fmt::format("galaxy {}", galaxy + 1),
                           distinct_colour(galaxy));
    }
  } else if (view.colour == Colouring::population) {
    for (const Component component : components_of(particles)) {
      if (view.shows(component)) entries.emplace_back(name_of(component), population_colour(component));
    }
  }
  return entries;
}

void draw_legend(Pen& pen, const Subject& subject, const View& view, Point bottom_right) {
  if (subject.field) return draw_colour_bar(pen, subject.field->scale, bottom_right);
  if (subject.shading) return draw_colour_bar(pen, subject.shading->scale, bottom_right);
  const auto entries = named_colours(subject, view);
  const float em = pen.em();
  float width = 6 * em;
  for (const auto& entry : entries) width = std::max(width, 1.1F * em + pen.width_of(entry.first));
  Point at = bottom_right - Point(width, 1.1F * static_cast<float>(entries.size()) * em);
  if (!entries.empty()) pen.fill({at - 0.4F * em, bottom_right + 0.4F * em}, kTextBackdrop);
  for (const auto& [name, colour] : entries) {
    pen.dot(at + Point(0.4F, 0.55F) * em, 0.3F * em, colour);
    pen.label(at + Point(1.1F * em, 0), {0, 0}, name, kInk);
    at.y += 1.1F * em;
  }
}

}  // namespace

std::string clock_text(const Subject& subject) {
  const std::string time = measure_text(subject.time, units_of(subject.units).time, 4);
  if (!subject.redshift) return "t = " + time;
  return fmt::format("z = {:.{}f}, age {}", std::round(100 * *subject.redshift) / 100 + 0.0,
                     *subject.redshift < 10 ? 2 : 1, time);
}

void draw_overlay(Pen& pen, const Subject& subject, const View& view, const Lens& lens, const Rect& clear) {
  const Rect inner{clear.low + pen.em(), clear.high - pen.em()};
  if (view.box && subject.frame.periodic) draw_box(pen, subject, lens);
  if (subject.field) draw_arrows(pen, *subject.field, lens);
  if (view.show_hosts) draw_host_markers(pen, subject, lens);
  if (lens.sky() && view.graticule) {
    draw_graticule(pen, *lens.sky(), view);
    pen.tag({inner.low.x, inner.high.y}, {0, 1},
            view.from_sun == SunView::galactic ? "Galactic l, b" : "RA, Dec", kFaintInk);
  }
  if (view.from_sun != SunView::off && subject.vantage && !subject.vantage->fault.empty())
    pen.tag({inner.low.x, inner.centre().y}, {0, 0}, subject.vantage->fault, kAccent);
  if (view.clock) pen.tag({inner.high.x, inner.low.y}, {1, 0}, clock_text(subject), kInk);
  if (view.scale_bar && !lens.sky()) draw_scale_bar(pen, subject, lens, {inner.low.x, inner.high.y});
  const bool natural = view.colour == Colouring::population && !subject.field;
  if (view.legend == Legend::on || (view.legend == Legend::automatic && !natural))
    draw_legend(pen, subject, view, inner.high);
}

}  // namespace sombrero::render
