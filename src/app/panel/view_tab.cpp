#include "app/panel/imgui_pen.h"
#include "app/panel/tabs.h"
#include "scene/setting_section.h"
#include "scene/sun_frame.h"

namespace sombrero::app {
namespace {

/// Chooses between the usual camera, with its roll, and the maps of the sky.
void show_viewpoint(Editor& editor, SettingRows& rows) {
  View& view = editor.view();
  rows.skip("view.from_sun");
  if (why_no_sky(editor.scene()).empty() || view.from_sun != SunView::off) {
    constexpr std::array<std::pair<const char*, const char*>, kSunViewNames.size()> kChoices = {
        {{"From outside", "The usual camera, which can orbit and fly"},
         {"Galactic sky", "The whole sky from the Sun, in Galactic coordinates (view.from_sun)"},
         {"Equatorial sky", "The whole sky from the Sun, in right ascension and declination"}}};
    for (std::size_t k = 0; k < kChoices.size(); ++k) {
      const auto choice = static_cast<SunView>(k);
      if (k > 0) ImGui::SameLine();
      if (choice_button(kChoices.at(k).first, view.from_sun == choice, kChoices.at(k).second, 3))
        view.from_sun = choice;
    }
  }
  if (view.from_sun == SunView::off) {
    rows.show("view.roll");
    return;
  }
  for (const char* key : {"view.longitude", "view.latitude", "view.zoom", "view.graticule"}) rows.show(key);
  for (const char* unused :
       {"view.radius", "view.offset", "view.elevation", "view.azimuth", "view.roll", "view.field",
        "view.level", "view.sky", "view.scale_bar", "view.box", "view.bloom"})
    rows.skip(unused);
}

}  // namespace

void show_view_tab(Editor& editor, Preferences& preferences, const std::vector<Component>& components,
                   bool& full_screen) {
  SettingRows rows = scene_rows(editor);
  bool points = editor.view().style == PictureStyle::points;
  checkbox("Full screen", full_screen, "F11");
  ImGui::SameLine(10 * ImGui::GetFontSize());
  if (checkbox("Plain points", points, "Each particle as a dot, with no glow, dust or ages (view.style)"))
    editor.view().style = points ? PictureStyle::points : PictureStyle::photograph;
  rows.skip("view.style");
  show_viewpoint(editor, rows);
  const bool is_outside = editor.view().from_sun == SunView::off;
  rows.show("view.colour");
  rows.show("view.exposure");
  rows.show("view.trails");
  if (is_outside) rows.show("view.field");
  if (is_outside && editor.view().field == FieldView::level) rows.show("view.level");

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
  for (const std::string_view key : {"view.sky", "view.legend", "view.scale_bar", "view.clock", "view.box"}) {
    if (is_outside || key == "view.legend" || key == "view.clock") rows.show(key);
  }
  ImGui::Spacing();
  if (header("Camera and light")) rows.show_table("view.");
  if (why_no_sky(editor.scene()).empty() && header("The Sun")) rows.show_table("sun.");
  if (header("Window")) {
    SettingRows window = preference_rows(preferences);
    window.show("interface_scale", "Text size");
    window.show("timeline_mib", "Timeline, MiB");
  }
}

}  // namespace sombrero::app
