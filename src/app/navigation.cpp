#include "app/navigation.h"

#include "app/panel/imgui_pen.h"

namespace sombrero::app {

View fitted_to(const render::Rect& pane, View view, const render::Stage& stage) {
  constexpr double kMinAspect = 1.25;
  view.radius =
      view.radius.value_or(stage.radius) * std::max(1.0, kMinAspect * pane.size().y / pane.size().x);
  return view;
}

render::Lens lens_for(const render::Subject& subject, const View& view, const render::Rect& pane) {
  return {subject, fitted_to(pane, view, subject.stage), pane};
}

bool navigate(View& view, const render::Subject& subject, const render::Rect& pane, bool left_is_free) {
  const ImGuiIO& io = ImGui::GetIO();
  const render::Lens lens = lens_for(subject, view, pane);
  const render::Point pointer = from_imgui(io.MousePos);
  // The mouse delta in the frame of a press includes the movement before the press.
  const auto dragging = [&](ImGuiMouseButton button) {
    return ImGui::IsMouseDown(button) && !ImGui::IsMouseClicked(button) &&
           from_imgui(io.MouseDelta) != render::Point(0);
  };
  const bool left = dragging(ImGuiMouseButton_Left) && (left_is_free || io.KeyShift);
  const bool orbits = left && subject.dimensions == 3 && !io.KeyShift;
  const bool pans =
      !orbits && (left || dragging(ImGuiMouseButton_Right) || dragging(ImGuiMouseButton_Middle));
  if (orbits) {
    const double degrees_per_unit = 180 / pane.size().y;
    view.azimuth = std::remainder(view.azimuth - degrees_per_unit * io.MouseDelta.x, 360);
    view.elevation = std::clamp(view.elevation + degrees_per_unit * io.MouseDelta.y, -90.0, 90.0);
  }
  if (pans) view.offset += lens.unproject(pointer - from_imgui(io.MouseDelta)) - lens.unproject(pointer);
  if (io.MouseWheel != 0) {
    const double before = view.radius.value_or(subject.stage.radius);
    const double after = subject.stage.limit(before * std::pow(0.85, io.MouseWheel));
    view.radius = after;
    // In 3D the camera keeps its pivot; in 2D the point under the pointer stays there.
    if (subject.dimensions == 2)
      view.offset += (lens.unproject(pointer) - lens.camera().target()) * (1 - after / before);
  }
  return pans;
}

}  // namespace sombrero::app
