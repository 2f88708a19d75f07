#include "render/font_files.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_TRUETYPE_TABLES_H
#include FT_TRUETYPE_TAGS_H

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>

#include "platform/processes.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::render {
namespace {

/// Empty for bitmap, colour, compressed and CFF2 fonts, which Dear ImGui cannot read.
std::optional<FontFile> plain_outline_font(FcPattern* font) {
  FcChar8* name = nullptr;
  int index = 0;
  FcPatternGetInteger(font, FC_INDEX, 0, &index);
  if (FcPatternGetString(font, FC_FILE, 0, &name) != FcResultMatch) return std::nullopt;
  FontFile file{reinterpret_cast<const char*>(name), index % 0x10000};  // the high bits select a variation
  const std::string extension = lower_case(std::filesystem::path(file.path).extension().string());
  FT_Library library = nullptr;
  if ((extension != ".ttf" && extension != ".ttc" && extension != ".otf" && extension != ".otc") ||
      FT_Init_FreeType(&library) != 0)
    return std::nullopt;
  const std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> owner(library, FT_Done_FreeType);
  FT_Face face = nullptr;
  if (FT_New_Face(library, file.path.c_str(), file.index, &face) != 0) return std::nullopt;
  const auto has_table = [&](FT_ULong tag) {
    FT_ULong length = 0;
    return FT_Load_Sfnt_Table(face, tag, 0, nullptr, &length) == 0;
  };
  if (FT_HAS_COLOR(face) || !(has_table(TTAG_glyf) || has_table(TTAG_CFF))) return std::nullopt;
  file.line_height =
      static_cast<float>(face->ascender - face->descender) / static_cast<float>(face->units_per_EM);
  return file;
}

class InstalledFonts {
 public:
  InstalledFonts() {
    const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> wanted(
        FcNameParse(reinterpret_cast<const FcChar8*>("DejaVu Sans,sans\\-serif")), FcPatternDestroy);
    FcConfigSubstitute(config_.get(), wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result = FcResultMatch;
    by_similarity_.reset(FcFontSort(config_.get(), wanted.get(), FcFalse, nullptr, &result));
  }

  const FontFile* covering(char32_t code_point) {
    const std::scoped_lock lock(mutex_);
    for (int i = 0; by_similarity_ && i < by_similarity_->nfont; ++i) {
      FcPattern* const font = by_similarity_->fonts[i];
      FcCharSet* code_points = nullptr;
      if (FcPatternGetCharSet(font, FC_CHARSET, 0, &code_points) != FcResultMatch ||
          FcCharSetHasChar(code_points, code_point) == FcFalse)
        continue;
      if (!examined_.contains(i)) examined_[i] = plain_outline_font(font);
      if (const std::optional<FontFile>& file = examined_[i]) return &*file;
    }
    return nullptr;
  }

 private:
  std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> config_{FcInitLoadConfigAndFonts(), FcConfigDestroy};
  std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> by_similarity_{nullptr, FcFontSetDestroy};
  std::map<int, std::optional<FontFile>> examined_;
  std::mutex mutex_;
};

}  // namespace

std::optional<std::string> font_path() {
  const char* const given = std::getenv("SOMBRERO_FONT");
  const std::string beside =
      (std::filesystem::path(platform::own_program()).parent_path() / "fonts/DejaVuSans.ttf").string();
  for (const char* path :
       {given != nullptr ? given : "", beside.c_str(), SOMBRERO_FONT,
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/usr/share/fonts/truetype/DejaVuSans.ttf"}) {
    std::error_code missing;
    if (std::filesystem::exists(path, missing)) return path;
  }
  return std::nullopt;
}

std::u32string code_points_of(std::string_view text) {
  constexpr char32_t kReplacement = 0xFFFD;
  std::u32string code_points;
  while (!text.empty()) {
    FcChar32 code_point = 0;
    const int length = FcUtf8ToUcs4(reinterpret_cast<const FcChar8*>(text.data()), &code_point,
                                    static_cast<int>(std::min<std::size_t>(text.size(), 4)));
    code_points.push_back(length > 0 ? code_point : kReplacement);
    text.remove_prefix(std::max(length, 1));
  }
  return code_points;
}

const FontFile* font_covering(char32_t code_point) {
  static InstalledFonts fonts;
  return fonts.covering(code_point);
}

}  // namespace sombrero::render
