#include "app/panel/imgui_pen.h"
#include "app/panel/tabs.h"
#include "scene/setting_section.h"

namespace sombrero::app {

void show_view_tab(Editor& editor, Preferences& preferences, const std::vector<Component>& components,
                   bool& full_screen) {
  SettingRows rows = scene_rows(editor);
  bool points = editor.view().style == PictureStyle::points;
  checkbox("Full screen", full_screen, "F11");
  ImGui::SameLine(10 * ImGui::GetFontSize());
  if (checkbox("Plain points", points, "Each particle as a dot, with no glow, dust or ages (view.style)"))
    editor.view().style = points ? PictureStyle::points : PictureStyle::photograph;
  rows.skip("view.style");
  rows.show("view.colour");
  rows.show("view.exposure");
  rows.show("view.trails");
  rows.show("view.field");
  if (editor.view().field == FieldView::level) rows.show("view.level");

  heading("Show");
  for (std::size_t kind = 0; kind < kComponentNames.size(); ++kind) {
    const auto component = static_cast<Component>(kind);
    if (std::ranges::count(components, component) == 0) {
      rows.skip(key_that_shows(component));
      continue;
    }
    ImGui::PushStyleColor(ImGuiCol_CheckMark, to_imgui(square(render::population_colour(component))));
    rows.show(key_that_shows(component), Section::Name(name_of(component)).label);
    ImGui::PopStyleColor();
  }
  heading("On the picture");
  for (const char* key : {"view.sky", "view.legend", "view.scale_bar", "view.clock", "view.box"})
    rows.show(key);
  ImGui::Spacing();
  if (header("Camera and light")) rows.show_table("view.");
  if (header("Window")) {
    SettingRows window = preference_rows(preferences);
    window.show("interface_scale", "Text size");
    window.show("timeline_mib", "Timeline, MiB");
  }
}

}  // namespace sombrero::app
