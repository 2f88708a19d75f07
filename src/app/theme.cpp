#include "sombrero/app/theme.h"

#include <imgui.h>

#include <filesystem>

namespace sombrero::app {
namespace {

/// ImGui's own font pixelates when scaled, so it is the last resort.
void load_font(float scale) {
  for (const char* path :
       {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/usr/share/fonts/truetype/DejaVuSans.ttf"}) {
    std::error_code missing;
    if (std::filesystem::exists(path, missing) &&
        ImGui::GetIO().Fonts->AddFontFromFileTTF(path, 15 * scale) != nullptr)
      return;
  }
  ImFontConfig fallback;
  fallback.SizePixels = 13 * scale;
  ImGui::GetIO().Fonts->AddFontDefault(&fallback);
}

}  // namespace

void apply_theme(float scale) {
  load_font(scale);
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowBorderSize = 0;
  style.WindowPadding = {10, 10};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
  style.ScrollbarSize = 10;
  style.ScaleAllSizes(scale);

  const auto paint = [&](std::initializer_list<ImGuiCol> parts, const ImVec4& colour) {
    for (const ImGuiCol part : parts) style.Colors[part] = colour;
  };
  paint({ImGuiCol_WindowBg, ImGuiCol_PopupBg}, {0.06F, 0.065F, 0.085F, 1});
  paint({ImGuiCol_FrameBg, ImGuiCol_Header}, {0.13F, 0.145F, 0.19F, 1});
  paint({ImGuiCol_Button, ImGuiCol_FrameBgHovered}, {0.19F, 0.225F, 0.32F, 1});
  paint({ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive}, {0.26F, 0.32F, 0.46F, 1});
  paint({ImGuiCol_ButtonActive, ImGuiCol_HeaderActive}, {0.34F, 0.42F, 0.6F, 1});
  paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram}, {0.8F, 0.62F, 0.32F, 1});
  paint({ImGuiCol_TextDisabled}, {0.58F, 0.61F, 0.68F, 1});
}

}  // namespace sombrero::app
