#include "render/svg_pen.h"

#include <fmt/format.h>

namespace sombrero::render {
namespace {

constexpr float kSizeOverHeight = 0.859F;  // DejaVu's em square, over its ascent plus descent

std::string paint(std::string_view property, const Colour& colour) {
  const glm::ivec3 bytes = glm::round(255.0F * glm::vec3(colour));
  return fmt::format(R"({0}="#{1:02x}{2:02x}{3:02x}" {0}-opacity="{4:.2g}")", property, bytes.r, bytes.g,
                     bytes.b, colour.a);
}

}  // namespace

SvgPen::SvgPen(Point size, float em)
    : font_(em),
      markup_(fmt::format(
          R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
          R"(font-family="DejaVu Sans, sans-serif" font-size="{2:.1f}" stroke-linecap="round">)"
          "\n",
          size.x, size.y, kSizeOverHeight * em)) {}

void SvgPen::line(Point from, Point to, const Colour& colour, float width) {
  markup_ += fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke-width=\"{:.2g}\" {}/>\n", from.x,
                         from.y, to.x, to.y, width, paint("stroke", colour));
}

void SvgPen::fill(const Rect& rect, const Colour& colour) {
  markup_ += fmt::format("<path d=\"M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z\" {4}/>\n", rect.low.x,
                         rect.low.y, rect.high.x, rect.high.y, paint("fill", colour));
}

void SvgPen::dot(Point centre, float radius, const Colour& colour) {
  markup_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\" {}/>\n", centre.x, centre.y,
                         radius, paint("fill", colour));
}

void SvgPen::text(Point top_left, std::string_view utf8, const Colour& colour) {
  std::string escaped;
  for (const char letter : utf8)
    escaped += letter == '<' || letter == '&' ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  markup_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", top_left.x,
                         top_left.y + font_.ascent(), paint("fill", colour), escaped);
}

}  // namespace sombrero::render
