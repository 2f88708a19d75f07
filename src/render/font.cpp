#include "render/font.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include "sombrero/core/errors.h"

namespace sombrero::render {
namespace {

constexpr float kSubpixels = 64;  // FreeType's unit of length

}  // namespace

void Font::Closer::operator()(FT_LibraryRec_* library) const { FT_Done_FreeType(library); }

Font::Font(float height) : height_(height) {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw Failure("FreeType could not be started");
  library_.reset(library);
  FT_Size_RequestRec size{.type = FT_SIZE_REQUEST_TYPE_REAL_DIM, .height = std::lround(kSubpixels * height)};
  if (FT_New_Face(library, font_path().value_or("").c_str(), 0, &face_) != 0 ||
      FT_Request_Size(face_, &size) != 0)
    throw Failure("writing on a picture needs the font DejaVu Sans; install fonts-dejavu-core");
  const float scale = height / static_cast<float>(face_->ascender - face_->descender);
  em_ = scale * static_cast<float>(face_->units_per_EM);
  ascent_ = std::round(scale * static_cast<float>(face_->ascender));
}

FT_Face Font::face_for(char32_t code_point) const {
  const FontFile* const file =
      FT_Get_Char_Index(face_, code_point) == 0 ? font_covering(code_point) : nullptr;
  if (file == nullptr) return face_;
  const auto [known, is_new] = fallbacks_.try_emplace(file, face_);
  FT_Face face = nullptr;
  if (is_new && FT_New_Face(library_.get(), file->path.c_str(), file->index, &face) == 0 &&
      FT_Set_Char_Size(face, 0, std::lround(kSubpixels * em_), 0, 0) == 0)
    known->second = face;
  return known->second;
}

float Font::advance(char32_t code_point) const {
  FT_Face face = face_for(code_point);
  if (FT_Load_Char(face, code_point, FT_LOAD_NO_SCALE) != 0) return 0;
  return em_ * static_cast<float>(face->glyph->metrics.horiAdvance) / static_cast<float>(face->units_per_EM);
}

float Font::width_of(std::string_view utf8) const {
  float width = 0;
  for (const char32_t code_point : code_points_of(utf8)) width += advance(code_point);
  return width;
}

void Font::rasterise(Point top_left, std::string_view utf8,
                     const std::function<void(int, int, float)>& cover) const {
  Point cursor = top_left + Point(0, ascent_);
  for (const char32_t code_point : code_points_of(utf8)) {
    FT_Face face = face_for(code_point);
    FT_Vector shift{std::lround(kSubpixels * glm::fract(cursor.x)), 0};
    FT_Set_Transform(face, nullptr, &shift);
    if (FT_Load_Char(face, code_point, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0)
      continue;
    const FT_Bitmap& bitmap = face->glyph->bitmap;
    const glm::ivec2 corner =
        glm::ivec2(glm::floor(cursor)) + glm::ivec2(face->glyph->bitmap_left, -face->glyph->bitmap_top);
    for (int y = 0; y < static_cast<int>(bitmap.rows); ++y) {
      for (int x = 0; x < static_cast<int>(bitmap.width); ++x)
        cover(corner.x + x, corner.y + y, static_cast<float>(bitmap.buffer[y * bitmap.pitch + x]) / 255);
    }
    cursor.x += advance(code_point);
  }
}

}  // namespace sombrero::render
