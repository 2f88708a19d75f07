#pragma once

#include "app/part_handles.h"
#include "app/undo_history.h"
#include "studio/tools/auto_brush.h"
#include "studio/tools/fly_camera.h"

namespace sombrero::app {

class ImGuiPen;

/// What the pointer and the flight keys do in the picture.
class Tools : private Workspace {
 public:
  enum class Tool { look, throw_in, attract, repel, paint, pilot, gas, move };
  static constexpr int kTools = 8;

  Tools(const Workspace& workspace, studio::Controls& controls, UndoHistory& history)
      : Workspace(workspace), controls_(controls), history_(history) {}

  /// Choosing Tool::move restarts the scene. It is refused with a notice if there is nothing to move.
  void choose(Tool tool);
  [[nodiscard]] bool is_chosen(Tool tool) const { return tool_ == tool; }
  [[nodiscard]] bool can_move() { return handles_.has_parts(); }
  /// Whether a galaxy or a body is being dragged, which is an edit in progress.
  [[nodiscard]] bool is_editing() const { return handles_.is_held(); }
  void toggle_following() { following_ = !following_; }
  /// Moves the camera smoothly to `position`, and zooms to that view radius.
  void fly_to(const Vec3& position, double radius);
  /// Returns to Tool::look, and deselects the inspected particle.
  void deselect();

  /// Call it once per frame, with the areas that the scene is drawn in.
  void act(std::span<const render::Rect> panes, const studio::Steering& steering);
  /// Draws the tool's cursor, and the inspected particle's ring and information card.
  void draw(const render::Lens& lens);
  void show_tab();
  [[nodiscard]] bool is_moving() const {
    return fly_camera_.is_moving() || (tool_ == Tool::paint && options_.automatic);
  }

 private:
  struct Options {
    Projectile::Kind projectile = Projectile::Kind::mass;
    double mass = 0.2;      // as a fraction of the scene's mass
    double strength = 0.7;  // in units of the scene's typical speed
    double reach = 0.15;    // `reach` and `brush` are fractions of the picture's height
    double brush = 0.05;
    std::size_t colour = 3;
    bool wet = false;
    bool automatic = false;
  };

  void show_options();
  [[nodiscard]] Projectile projectile(const render::Lens& lens, render::Point from, render::Point to) const;
  void use_tool(const render::Lens& lens, render::Point pointer);
  void paint(const render::Lens& lens, render::Point point, double pressure, bool ends_stroke);
  void steer(const studio::Steering& steering);
  void show_card(const studio::Tracked& tracked, const render::Rect& pane);
  [[nodiscard]] std::string_view instructions() const;

  studio::Controls& controls_;
  UndoHistory& history_;

  Tool tool_ = Tool::look;
  Options options_;
  PartHandles handles_{*this};
  studio::FlyCamera fly_camera_;
  studio::AutoBrush auto_brush_;
  bool following_ = false;
  std::size_t pane_ = 0;                  // the pane under the pointer, or where the drag began
  std::optional<render::Point> pressed_;  // where the left button went down in the picture
  std::optional<render::Point> brush_at_;
  bool stroke_starts_ = false;
};

}  // namespace sombrero::app
