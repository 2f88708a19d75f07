#include "app/panel/chart_viewer.h"

#include "app/panel/imgui_pen.h"
#include "app/panel/widgets.h"
#include "app/script_report.h"
#include "studio/charts.h"

namespace sombrero::app {
namespace {

/// Draws a chart of this size at the cursor, with the hovered values as a tooltip. Returns whether it was
/// clicked.
bool chart_item(const std::string& name, const render::Chart& chart, render::Point size, render::Paper paper,
                float margin) {
  const render::Point corner = from_imgui(ImGui::GetCursorScreenPos());
  const render::Rect area{corner, corner + glm::max(size, 1.0F)};
#if IMGUI_VERSION_NUM >= 18970
  ImGui::SetNextItemAllowOverlap();  // the buttons in its corners overlap it
#endif
  const bool clicked = ImGui::InvisibleButton(name.c_str(), to_imgui(area.size()));
#if IMGUI_VERSION_NUM < 18970
  ImGui::SetItemAllowOverlap();
#endif
  if (!ImGui::IsItemVisible()) return false;
  std::string values;
  {
    ImGuiPen pen(ImGui::GetWindowDrawList(), area);
    if (paper == render::Paper::white) pen.fill(area, render::colour_of(paper));
    values = draw_chart(
        pen, chart, {area.low + margin, area.high - margin},
        ImGui::IsItemHovered() ? std::optional(from_imgui(ImGui::GetMousePos())) : std::nullopt, paper);
  }
  script_report::add_item(name);
  if (!values.empty()) tooltip(values);
  return clicked;
}

}  // namespace

void ChartViewer::save_table(const Plot& plot, const render::Chart& chart) {
  files_.ask_to_export(fmt::format("-{}.csv", plot.name), plot.csv ? plot.csv() : chart_csv(chart));
}

void ChartViewer::save_picture(const Plot& plot, const render::Chart& chart, std::string_view extension) {
  files_.ask_to_export(
      fmt::format("-{}{}", plot.name, extension),
      [chart, paper = paper()](const io::Path& path) { studio::save_chart(path.string(), chart, paper); });
}

void ChartViewer::show(const Plot& plot, float lines) {
  const render::Chart chart = plot.chart();
  const float em = ImGui::GetFontSize();
  const float top = ImGui::GetCursorPosY();
  if (chart_item(plot.name, chart, {ImGui::GetContentRegionAvail().x, lines * em}, render::Paper::dark, 0))
    enlarge(plot);
  const float bottom = ImGui::GetCursorPosY();
  const float right = ImGui::GetWindowContentRegionMax().x;
  ImGui::PushID(plot.name.c_str());
  const auto small_button = [&](const char* label, const char* help) {
    const bool clicked = ImGui::SmallButton(label);
    script_report::add_item(fmt::format("{} {}", plot.name, label));
    tooltip(help);
    return clicked;
  };
  // The buttons sit in the chart's corners, beside the labels of its axes.
  ImGui::SetCursorPos({right - 2.9F * em, top});
  if (small_button("large", "Open it over the picture; so does a click on it")) enlarge(plot);
  ImGui::SetCursorPos({right - 4.7F * em, bottom - 1.3F * em});
  if (small_button("csv", "Save the numbers")) save_table(plot, chart);
  ImGui::SameLine(0, 0.3F * em);
  if (small_button("png", on_white_ ? "Save the chart on white, as PNG or SVG"
                                    : "Save the chart, as PNG or SVG. Open it large to have it on white"))
    save_picture(plot, chart, ".png");
  ImGui::PopID();
  ImGui::Spacing();
}

void ChartViewer::show_large(const render::Rect& picture) {
  if (!large_) return;
  const Plot plot = *large_;
  const render::Chart chart = plot.chart();
  const float em = ImGui::GetFontSize();
  begin_window("Large chart", picture.low + em, glm::max(picture.size() - 2 * em, em));
  remark(plot.title, render::kAccent);
  script_report::add("large chart", plot.name);
  for (const render::Series& series : chart.series) script_report::add("series", series.name);
  const render::Point room = from_imgui(ImGui::GetContentRegionAvail());
  chart_item("large chart", chart, room - render::Point(0, ImGui::GetFrameHeightWithSpacing()), paper(), em);
  checkbox("On white", on_white_, "For print. It holds for every chart that is saved");
  for (const auto& [label, extension] : {std::pair("Save as PNG...", ".png"), {"Save as SVG...", ".svg"}}) {
    ImGui::SameLine();
    if (button(label, "", 0)) save_picture(plot, chart, extension);
  }
  ImGui::SameLine();
  if (button("Save as CSV...", "The numbers", 0)) save_table(plot, chart);
  ImGui::SameLine();
  if (button("Close the chart", "Esc", 0)) close();
  ImGui::End();
}

}  // namespace sombrero::app
