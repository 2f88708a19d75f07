#pragma once

#include "app/workspace.h"
#include "render/lens.h"
#include "studio/tools/orbit_predictor.h"

namespace sombrero::app {

class ImGuiPen;

/// Draggable handles for the initial state of each galaxy and body: a ring for its position and an arrow for
/// its velocity. It also draws their predicted orbits.
class PartHandles : private Workspace {
 public:
  explicit PartHandles(const Workspace& workspace) : Workspace(workspace) {}

  [[nodiscard]] bool has_parts();
  [[nodiscard]] bool is_held() const { return held_.has_value(); }
  /// Call it once per frame. `is_clicked` says that the button was pressed in the picture.
  void act(const render::Lens& lens, bool is_clicked);
  /// Ends a drag where it is.
  void release();
  void draw(ImGuiPen& pen, const render::Lens& lens);

 private:
  struct Grip {
    std::size_t part;
    bool is_arrow;
    render::Point offset;  // from the pointer to the handle
  };
  /// A part as the picture shows it.
  struct Handle {
    render::Point centre, tip;
  };

  /// Lists the parts again if the scene has changed.
  void update_parts();
  void predict();
  [[nodiscard]] std::optional<Handle> handle_of(const studio::MovablePart& part,
                                                const render::Lens& lens) const;
  [[nodiscard]] std::optional<Grip> grip_at(render::Point pointer, const render::Lens& lens) const;
  void drag(const Grip& grip, render::Point to, const render::Lens& lens);
  /// The speed that one pixel of an arrow's length represents.
  [[nodiscard]] double speed_per_pixel(const render::Lens& lens) const;

  Scene listed_;  // the scene that `parts_` came from, without its view
  std::vector<studio::MovablePart> parts_;
  bool are_parts_stale_ = false;  // after a drag, which may have been refused
  double speed_scale_ = 1;        // fixed during a drag, as is the duration
  double duration_ = 1;
  std::optional<studio::OrbitPredictor> predictor_;
  std::optional<std::vector<studio::OrbitPredictor::Path>> paths_;
  std::optional<Grip> held_;
  // A camera may follow the part, which would then never reach the pointer.
  std::optional<render::Lens> lens_at_click_;
  bool has_moved_ = false;
};

}  // namespace sombrero::app
