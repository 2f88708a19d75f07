#include "app/panel/glyphs.h"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "render/font_files.h"

namespace sombrero::app {
namespace {

constexpr ImWchar kLastLatin = 0xFF;
constexpr float kDejaVuLineHeight = 1.164F;  // in ems

std::set<ImWchar> needed_glyphs;  // beyond Latin-1
bool has_new_glyphs = false;

}  // namespace

void request_glyphs(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return;
  for (const char32_t code_point : render::code_points_of(text)) {
    if (code_point > kLastLatin && code_point <= IM_UNICODE_CODEPOINT_MAX &&
        needed_glyphs.insert(static_cast<ImWchar>(code_point)).second)
      has_new_glyphs = true;
  }
}

bool font_lacks_glyphs() { return has_new_glyphs; }

void build_font(float height) {
  // ImGui glyph ranges for each font: pairs of first and last code points, ending in 0. The null key is
  // DejaVu. The atlas keeps pointers to them.
  static std::map<const render::FontFile*, std::vector<ImWchar>> ranges;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  has_new_glyphs = false;
  ranges = {{nullptr, {' ', kLastLatin}}};
  const std::optional<std::string> path = render::font_path();
  for (const ImWchar code_point : needed_glyphs) {
    const render::FontFile* const file = render::font_covering(code_point);
    std::vector<ImWchar>& font_ranges = ranges[file != nullptr && file->path != path ? file : nullptr];
    font_ranges.insert(font_ranges.end(), {code_point, code_point});
  }
  for (auto& entry : ranges) entry.second.push_back(0);

  // ImGui's own font pixelates when scaled, so it is the last resort.
  if (!path || atlas.AddFontFromFileTTF(path->c_str(), height, nullptr, ranges[nullptr].data()) == nullptr) {
    ImFontConfig plain;
    plain.SizePixels = height * 13 / 15;
    atlas.AddFontDefault(&plain);
  }
  for (const auto& [file, code_points] : ranges) {
    if (file == nullptr) continue;
    ImFontConfig merged;
    merged.MergeMode = true;
    merged.FontNo = file->index;
    atlas.AddFontFromFileTTF(file->path.c_str(), std::round(height * file->line_height / kDejaVuLineHeight),
                             &merged, code_points.data());
  }
}

}  // namespace sombrero::app
