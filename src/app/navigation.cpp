#include "app/navigation.h"

#include "app/panel/imgui_pen.h"

namespace sombrero::app {
namespace {

/// Zooming in keeps the direction under the pointer there, as nearly as a map with north up can.
void zoom_sky(View& view, const render::Subject& subject, const render::Rect& pane, render::Point pointer,
              double factor) {
  const auto lens = [&] { return render::SkyLens(subject.vantage->sun, view, pane); };
  const std::optional<glm::dvec2> aim = lens().angles_under(pointer);
  render::magnify_sky(view, factor);
  for (int pass = 0; pass < 3 && aim && factor > 1; ++pass) {
    const glm::dvec2 miss = pointer - lens().pixel_at(*aim);
    render::slide_sky(view, 0.8 * lens().degrees_per_pixel() * glm::dvec2(miss.x, -miss.y));
  }
}

}  // namespace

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
  const glm::dvec2 moved(io.MouseDelta.x, -io.MouseDelta.y);
  if (const std::optional<render::SkyLens>& sky = lens.sky()) {
    if (orbits || pans) render::slide_sky(view, sky->degrees_per_pixel() * moved);
    if (io.MouseWheel != 0) zoom_sky(view, subject, pane, pointer, std::pow(0.85, -io.MouseWheel));
    return orbits || pans;
  }
  if (orbits) render::turn_camera(view, 180.0 / pane.size().y * moved);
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
