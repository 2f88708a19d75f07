#include "app/panel/panel.h"

#include <imgui.h>

#include "app/panel/imgui_pen.h"
#include "app/panel/widgets.h"
#include "app/script_report.h"
#include "io/scene/catalogue.h"

namespace sombrero::app {

float Panel::width() {
  return std::round(std::min(23 * ImGui::GetFontSize(), 0.6F * ImGui::GetIO().DisplaySize.x));
}

void Panel::show(bool recording, bool& shortcuts_visible) {
  begin_window("Controls", {0, 0}, {width(), ImGui::GetIO().DisplaySize.y},
               ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus);
  show_scene_name();
  ImGui::SameLine();
  if (ImGui::Button("?", {-1, 0})) shortcuts_visible = !shortcuts_visible;
  tooltip("Keys and pointer");
  show_transport(recording);
  if (status_.subject.positions) show_tabs();
  ImGui::End();
}

void Panel::show_scene_name() {
  const ImGuiStyle& style = ImGui::GetStyle();
  const float em = ImGui::GetFontSize();
  if (ImGui::Button("##preset", {-ImGui::GetFrameHeight() - style.ItemSpacing.x, 0})) open_gallery_();
  script_report::add_item("preset");
  const std::string& caption = editor_.scene().description;
  tooltip(fmt::format("{}{}Click for the gallery of scenes (G)", caption, caption.empty() ? "" : "\n\n"));
  const render::Rect box{from_imgui(ImGui::GetItemRectMin()) + from_imgui(style.FramePadding),
                         from_imgui(ImGui::GetItemRectMax()) - from_imgui(style.FramePadding)};
  ImGuiPen(ImGui::GetWindowDrawList(), box).label(box.high, {1, 1}, "Gallery...", render::kAccent);
  ImGuiPen(ImGui::GetWindowDrawList(), {box.low, box.high - render::Point(4.5F * em, 0)})
      .text(box.low, io::title_of(editor_.name()), render::kInk);
}

void Panel::show_transport(bool recording) {
  const bool playing = status_.playing;
  ImGui::BeginDisabled(recording);
  if (button(playing ? "Pause###play" : "Play###play", "Space", 5)) runner_.play(!playing);
  ImGui::SameLine();
  if (button("Step", "One step (full stop)", 5)) runner_.step_once();
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (button("Reset", "Start again with the present settings (R)", 5)) editor_.restart();
  ImGui::SameLine();
  ImGui::BeginDisabled(recording || !history_.can_undo());
  if (button("Undo", "Takes back the last edit, tool or change of scene (Ctrl+Z)", 5)) history_.undo();
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::BeginDisabled(recording || !history_.can_redo());
  if (button("Redo", "Ctrl+Y", 5)) history_.redo();
  ImGui::EndDisabled();
  ImGui::Spacing();
}

void Panel::show_tabs() {
  if (!ImGui::BeginTabBar("tabs", ImGuiTabBarFlags_NoTooltip)) return;
  for (const Tab& tab : tabs_) {
    const bool open = ImGui::BeginTabItem(tab.name);
    script_report::add_item(tab.name);
    if (!open) continue;
    ImGui::BeginChild(tab.name);
    tab.show();
    ImGui::EndChild();
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

}  // namespace sombrero::app
