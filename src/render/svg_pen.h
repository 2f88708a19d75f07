#pragma once

#include "render/font.h"

namespace sombrero::render {

class SvgPen final : public Pen {
 public:
  SvgPen(Point size, float em);

  void line(Point from, Point to, const Colour& colour, float width) override;
  void fill(const Rect& rect, const Colour& colour) override;
  void dot(Point centre, float radius, const Colour& colour) override;
  void text(Point top_left, std::string_view utf8, const Colour& colour) override;
  [[nodiscard]] float width_of(std::string_view utf8) const override { return font_.width_of(utf8); }
  [[nodiscard]] float em() const override { return font_.height(); }

  [[nodiscard]] std::string document() const { return markup_ + "</svg>\n"; }

 private:
  Font font_;
  std::string markup_;
};

}  // namespace sombrero::render
