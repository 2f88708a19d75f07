#include "app/panel/letters.h"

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

std::set<ImWchar> needed_letters;  // beyond Latin-1
bool has_new_letters = false;

}  // namespace

void need_letters(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return;
  for (const char32_t code_point : render::code_points_of(text)) {
    if (code_point > kLastLatin && code_point <= IM_UNICODE_CODEPOINT_MAX &&
        needed_letters.insert(static_cast<ImWchar>(code_point)).second)
      has_new_letters = true;
  }
}

bool font_lacks_letters() { return has_new_letters; }

void build_font(float height) {
  // Pairs of first and last, ending in 0, under each font; null is DejaVu. The atlas keeps pointers to them.
  static std::map<const render::FontFile*, std::vector<ImWchar>> ranges;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  has_new_letters = false;
  ranges = {{nullptr, {' ', kLastLatin}}};
  const std::optional<std::string> path = render::font_path();
  for (const ImWchar code_point : needed_letters) {
    const render::FontFile* const file = render::font_covering(code_point);
    std::vector<ImWchar>& own = ranges[file != nullptr && file->path != path ? file : nullptr];
    own.insert(own.end(), {code_point, code_point});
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
