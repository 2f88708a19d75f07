#pragma once

#include "sombrero/app/desk.h"
#include "sombrero/render/renderer.h"

namespace sombrero::app {

/// The scene in the window: one pane, or two in a split view.
class Picture {
 public:
  static std::vector<render::Rect> panes_of(const render::Rect& area, const Status& status);

  /// Blanks the window from its left edge up to `right`.
  static void clear(float right);
  /// Overlays keep above `clear_bottom`.
  void draw(const Desk& desk, std::span<const render::Rect> panes, float clear_bottom);

 private:
  std::array<std::optional<render::Renderer>, 2> renderers_;
};

}  // namespace sombrero::app
