#pragma once

#include <string_view>

#include "sombrero/core/vectors.h"

namespace sombrero::render {

using Point = glm::vec2;   // pixels from the top left
using Colour = glm::vec4;  // sRGB and opacity, from 0 to 1

/// The backdrop of text over the picture. It darkens even pure white enough for faint text to be legible.
inline constexpr Colour kTextBackdrop(0, 0, 0, 0.75F);

struct Rect {
  Point low{0};
  Point high{0};

  [[nodiscard]] Point size() const { return high - low; }
  [[nodiscard]] Point centre() const { return (low + high) / 2.0F; }
  [[nodiscard]] bool contains(Point point) const { return point == glm::clamp(point, low, high); }
};

/// A 2D drawing interface, so that a chart or a legend is the same in the window, a picture and an SVG file.
class Pen {
 public:
  virtual ~Pen() = default;

  virtual void line(Point from, Point to, const Colour& colour, float width) = 0;
  virtual void fill(const Rect& rect, const Colour& colour) = 0;
  virtual void dot(Point centre, float radius, const Colour& colour) = 0;
  virtual void text(Point top_left, std::string_view utf8, const Colour& colour) = 0;
  [[nodiscard]] virtual float width_of(std::string_view utf8) const = 0;
  /// The height of a line of text, by which everything else is sized.
  [[nodiscard]] virtual float em() const = 0;

  [[nodiscard]] float hairline() const { return glm::max(1.0F, em() / 15); }

  /// `anchor` is the point of the text's box that lies at `position`: (0.5, 0.5) centres the text.
  void label(Point position, Point anchor, std::string_view utf8, const Colour& colour) {
    text(glm::round(position - anchor * Point(width_of(utf8), em())), utf8, colour);
  }

  /// A label on a dark backdrop, which is legible over any brightness.
  void tag(Point position, Point anchor, std::string_view utf8, const Colour& colour) {
    const Point size(width_of(utf8), em());
    const Point corner = glm::round(position - anchor * size);
    const Point margin = glm::round(em() * Point(0.3F, 0.1F));
    fill({corner - margin, corner + size + margin}, kTextBackdrop);
    text(corner, utf8, colour);
  }

  void arrow(Point from, Point to, const Colour& colour, float width) {
    line(from, to, colour, width);
    const float length = glm::distance(from, to);
    if (length < 1) return;
    const Point back = (from - to) * glm::min(0.35F, 0.7F * em() / length);
    for (const float side : {-0.5F, 0.5F}) line(to, to + back + side * Point(-back.y, back.x), colour, width);
  }
};

}  // namespace sombrero::render
