#include "render/image_pen.h"

namespace sombrero::render {

glm::ivec2 ImagePen::clamp_to_image(Point point) const {
  return glm::round(glm::clamp(point, Point(0), Point(image_.width, image_.height)));
}

void ImagePen::blend(int x, int y, const Colour& colour, float coverage) {
  if (coverage <= 0 || x < 0 || y < 0 || x >= image_.width || y >= image_.height) return;
  std::uint8_t* const pixel = &image_.rgb[3 * (static_cast<std::size_t>(y) * image_.width + x)];
  for (int channel = 0; channel < 3; ++channel)
    pixel[channel] = static_cast<std::uint8_t>(
        std::lround(glm::mix<float>(pixel[channel], 255 * colour[channel], coverage * colour.a)));
}

void ImagePen::line(Point from, Point to, const Colour& colour, float width) {
  const float margin = width / 2 + 1;
  const Point along = to - from;
  const float length2 = std::max(glm::dot(along, along), 1e-12F);
  const int last_row = clamp_to_image(glm::max(from, to) + margin).y;
  for (int y = clamp_to_image(glm::min(from, to) - margin).y; y < last_row; ++y) {
    // Only the part of the line that comes near this row matters.
    const auto x_at = [&](float row, float if_horizontal) {
      return from.x +
             along.x * (along.y == 0 ? if_horizontal : glm::clamp((row - from.y) / along.y, 0.0F, 1.0F));
    };
    const Point ends(x_at(static_cast<float>(y) - margin, 0), x_at(static_cast<float>(y + 1) + margin, 1));
    const int last_column = clamp_to_image(Point(std::max(ends.x, ends.y) + margin)).x;
    for (int x = clamp_to_image(Point(std::min(ends.x, ends.y) - margin)).x; x < last_column; ++x) {
      const Point offset = Point(x, y) + 0.5F - from;
      const float distance =
          glm::distance(offset, along * glm::clamp(glm::dot(offset, along) / length2, 0.0F, 1.0F));
      blend(x, y, colour, std::min(width / 2 + 0.5F - distance, 1.0F));
    }
  }
}

void ImagePen::fill(const Rect& rect, const Colour& colour) {
  const glm::ivec2 low = clamp_to_image(rect.low);
  const glm::ivec2 high = clamp_to_image(rect.high);
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) blend(x, y, colour, 1);
  }
}

void ImagePen::text(Point top_left, std::string_view utf8, const Colour& colour) {
  font().rasterise(top_left, utf8, [&](int x, int y, float coverage) { blend(x, y, colour, coverage); });
}

}  // namespace sombrero::render
