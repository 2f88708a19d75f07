#include "sombrero/render/font.h"

#include <filesystem>
#include <fstream>
#include <vector>

#include "sombrero/core/errors.h"

#include <stb_truetype.h>

namespace sombrero::render {

std::optional<std::string> font_path() {
  for (const char* path :
       {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/usr/share/fonts/truetype/DejaVuSans.ttf"}) {
    std::error_code missing;
    if (std::filesystem::exists(path, missing)) return path;
  }
  return std::nullopt;
}

Font::Font(float height) : face_(std::make_unique<stbtt_fontinfo>()), height_(height) {
  std::ifstream stream(font_path().value_or(""), std::ios::binary);
  file_.assign(std::istreambuf_iterator<char>(stream), {});
  if (file_.empty() ||
      stbtt_InitFont(face_.get(), reinterpret_cast<const unsigned char*>(file_.data()), 0) == 0)
    throw Failure("writing on a picture needs the font DejaVu Sans; install fonts-dejavu-core");
  scale_ = stbtt_ScaleForPixelHeight(face_.get(), height);
  int ascent = 0;
  stbtt_GetFontVMetrics(face_.get(), &ascent, nullptr, nullptr);
  ascent_ = std::round(scale_ * static_cast<float>(ascent));
}

Font::~Font() = default;

float Font::advance(char letter) const {
  int units = 0;
  stbtt_GetCodepointHMetrics(face_.get(), letter, &units, nullptr);
  return scale_ * static_cast<float>(units);
}

float Font::width_of(std::string_view words) const {
  float width = 0;
  for (const char letter : words) width += advance(letter);
  return width;
}

void Font::rasterise(Point top_left, std::string_view words,
                     const std::function<void(int, int, float)>& cover) const {
  Point place = top_left + Point(0, ascent_);
  for (const char letter : words) {
    const float shift = glm::fract(place.x);
    glm::ivec2 size(0);
    glm::ivec2 corner(0);
    unsigned char* const shape = stbtt_GetCodepointBitmapSubpixel(
        face_.get(), scale_, scale_, shift, 0, letter, &size.x, &size.y, &corner.x, &corner.y);
    corner += glm::ivec2(glm::floor(place));
    for (int i = 0; shape != nullptr && i < size.x * size.y; ++i)
      cover(corner.x + i % size.x, corner.y + i / size.x, static_cast<float>(shape[i]) / 255);
    stbtt_FreeBitmap(shape, nullptr);
    place.x += advance(letter);
  }
}

}  // namespace sombrero::render
