#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "render/font_files.h"
#include "render/pen.h"

struct FT_LibraryRec_;
struct FT_FaceRec_;

namespace sombrero::render {

/// DejaVu Sans at one size, for UTF-8 text. Glyphs that it lacks come from other installed fonts.
class Font {
 public:
  /// Throws Failure if the font is not installed.
  explicit Font(float height);

  [[nodiscard]] float height() const { return height_; }
  [[nodiscard]] float ascent() const { return ascent_; }
  [[nodiscard]] float width_of(std::string_view utf8) const;
  /// Calls `cover` with each pixel that the text touches, and the pixel's coverage.
  void rasterise(Point top_left, std::string_view utf8,
                 const std::function<void(int x, int y, float coverage)>& cover) const;

 private:
  struct Closer {
    void operator()(FT_LibraryRec_* library) const;
  };

  [[nodiscard]] FT_FaceRec_* face_for(char32_t code_point) const;
  [[nodiscard]] float advance(char32_t code_point) const;

  std::unique_ptr<FT_LibraryRec_, Closer> library_;
  FT_FaceRec_* face_ = nullptr;  // the library owns every face
  mutable std::map<const FontFile*, FT_FaceRec_*> fallbacks_;
  float height_;
  float em_ = 0;  // the side of the em square, in pixels
  float ascent_ = 0;
};

}  // namespace sombrero::render
