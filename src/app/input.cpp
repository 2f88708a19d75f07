#include "sombrero/app/input.h"

#include <imgui.h>

namespace sombrero::app {

void navigate(View& view, const render::Subject& subject, float left) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse || !ImGui::IsMousePosValid()) return;
  const render::Camera camera(view, subject.stage, subject.dimensions);
  const auto across_picture = [&](float x, float y) {
    return (static_cast<double>(x) * camera.right() - static_cast<double>(y) * camera.up()) *
           (2 * camera.radius() / io.DisplaySize.y);
  };
  // The frame of the press also carries the pointer's way there.
  const auto dragging = [](ImGuiMouseButton button) {
    return ImGui::IsMouseDown(button) && !ImGui::IsMouseClicked(button);
  };

  if (dragging(ImGuiMouseButton_Left) && subject.dimensions == 3 && !io.KeyShift) {
    const double degrees_a_unit = 180 / io.DisplaySize.y;
    view.azimuth = std::remainder(view.azimuth - degrees_a_unit * io.MouseDelta.x, 360);
    view.elevation = std::clamp(view.elevation + degrees_a_unit * io.MouseDelta.y, -90.0, 90.0);
  } else if (dragging(ImGuiMouseButton_Left) || dragging(ImGuiMouseButton_Right) ||
             dragging(ImGuiMouseButton_Middle)) {
    view.offset -= across_picture(io.MouseDelta.x, io.MouseDelta.y);
  }
  if (io.MouseWheel != 0) {
    view.radius = std::clamp(camera.radius() * std::pow(0.85, io.MouseWheel), 1e-4 * subject.stage.radius,
                             1e4 * subject.stage.radius);
    // In 3D the camera keeps its pivot; in 2D the point under the pointer stays there.
    const Vec3 to_pointer =
        across_picture(io.MousePos.x - (io.DisplaySize.x + left) / 2, io.MousePos.y - io.DisplaySize.y / 2);
    if (subject.dimensions == 2) view.offset += to_pointer * (1 - *view.radius / camera.radius());
  }
}

void follow_shortcuts(Runner& runner, Editor& editor, const Status& status, bool& panel_visible) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput) return;
  for (const ImWchar key : io.InputQueueCharacters) {
    switch (key < 128 ? std::tolower(key) : 0) {
      case ' ':
        runner.play(!status.playing);
        break;
      case '.':
        runner.step_once();
        break;
      case 'r':
        editor.restart();
        break;
      case 'c':
        runner.compare();
        break;
      case 'v':
        editor.scene().view = editor.original().view;
        break;
      case 'h':
        panel_visible = !panel_visible;
        break;
      default:
        break;
    }
  }
}

}  // namespace sombrero::app
