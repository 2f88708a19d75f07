#include "app/panel/theme.h"

#include <imgui.h>

#include <cmath>
#include <initializer_list>

#include "app/panel/imgui_pen.h"
#include "render/palette.h"

namespace sombrero::app {

void apply_theme(float scale) {
  build_font(std::round(15 * scale));
  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  style.WindowBorderSize = 0;
  style.WindowPadding = {10, 10};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = 3;
  style.ScrollbarSize = 10;
  style.ScaleAllSizes(scale);

  const auto paint = [&](std::initializer_list<ImGuiCol> parts, const ImVec4& colour) {
    for (const ImGuiCol part : parts) style.Colors[part] = colour;
  };
  paint({ImGuiCol_WindowBg, ImGuiCol_PopupBg}, to_imgui(render::kPaper));
  paint({ImGuiCol_FrameBg, ImGuiCol_Header, ImGuiCol_Tab, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive,
         ImGuiCol_TableHeaderBg},
        {0.13F, 0.145F, 0.19F, 1});
  paint({ImGuiCol_Button, ImGuiCol_FrameBgHovered}, {0.19F, 0.225F, 0.32F, 1});
  paint({ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive, ImGuiCol_TabHovered,
         ImGuiCol_TabActive},
        {0.26F, 0.32F, 0.46F, 1});
  paint({ImGuiCol_ButtonActive, ImGuiCol_HeaderActive}, {0.34F, 0.42F, 0.6F, 1});
  paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram},
        {0.8F, 0.62F, 0.32F, 1});
  paint({ImGuiCol_ModalWindowDimBg}, {0, 0, 0, 0});
  paint({ImGuiCol_Separator, ImGuiCol_Border}, {0.19F, 0.21F, 0.27F, 1});
  paint({ImGuiCol_TextDisabled}, to_imgui(render::kFaintInk));
}

}  // namespace sombrero::app
