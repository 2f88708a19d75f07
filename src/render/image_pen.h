#pragma once

#include "render/font.h"
#include "sombrero/core/image.h"

namespace sombrero::render {

/// Draws on an image in main memory. It loads the font only if it draws text.
class ImagePen final : public Pen {
 public:
  ImagePen(Image& image, float em) : image_(image), em_(em) {}

  void line(Point from, Point to, const Colour& colour, float width) override;
  void fill(const Rect& rect, const Colour& colour) override;
  void dot(Point centre, float radius, const Colour& colour) override {
    line(centre, centre, colour, 2 * radius);
  }
  void text(Point top_left, std::string_view utf8, const Colour& colour) override;
  [[nodiscard]] float width_of(std::string_view utf8) const override { return font().width_of(utf8); }
  [[nodiscard]] float em() const override { return em_; }

 private:
  const Font& font() const { return font_ ? *font_ : font_.emplace(em_); }
  /// The nearest corner of a pixel within the image.
  [[nodiscard]] glm::ivec2 clamp_to_image(Point point) const;
  void blend(int x, int y, const Colour& colour, float coverage);

  Image& image_;
  float em_;
  mutable std::optional<Font> font_;
};

}  // namespace sombrero::render
