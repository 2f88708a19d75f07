#pragma once

#include "app/quality.h"
#include "app/runner.h"
#include "compute/gl/context.h"
#include "compute/gl/timing.h"
#include "render/renderer.h"

namespace sombrero::app {

/// The scene in the window: one pane, or two in a split view.
class Viewport {
 public:
  static std::vector<render::Rect> panes_of(const render::Rect& area, const Status& status);

  /// Blanks the window from its left edge up to `right`.
  static void clear(float right);
  /// Overlays stay above `clear_bottom`. Returns the seconds that this picture took or, on a GPU, the
  /// previous one.
  double draw(const Status& status, const View& shown, const QualityLimits& limits,
              std::span<const render::Rect> panes, float clear_bottom);

 private:
  /// Keeps the position buffers from being overwritten until the GPU has drawn them.
  struct InFlight {
    gl::Fence drawn;
    std::array<render::Subject, 2> subjects;
  };

  void draw_panes(const Status& status, const View& shown, const QualityLimits& limits,
                  std::span<const render::Rect> panes, float clear_bottom);

  bool software_renderer_ = gl::require_device().is_software;
  gl::DeviceStopwatch device_watch_;
  std::optional<InFlight> in_flight_;
  std::array<std::optional<render::Renderer>, 2> renderers_;
};

}  // namespace sombrero::app
