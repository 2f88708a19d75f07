#pragma once

#include "app/editor.h"
#include "render/lens.h"
#include "studio/tools/orbit_predictor.h"

namespace sombrero::app {

class ImGuiPen;

/// A ring and a velocity arrow for each galaxy and body of the scene's start, to drag in the picture, and the
/// orbits that they would take.
class PartHandles {
 public:
  PartHandles(Runner& runner, Editor& editor, const Status& status)
      : runner_(runner), editor_(editor), status_(status) {}

  [[nodiscard]] bool has_parts();
  [[nodiscard]] bool is_held() const { return held_.has_value(); }
  /// Once a frame. `is_clicked` says that the button went down in the picture.
  void act(const render::Lens& lens, bool is_clicked);
  /// Ends a drag where it is.
  void let_go();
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
  void follow_scene();
  void predict();
  [[nodiscard]] std::optional<Handle> handle_of(const studio::MovablePart& part,
                                                const render::Lens& lens) const;
  [[nodiscard]] std::optional<Grip> grip_at(render::Point pointer, const render::Lens& lens) const;
  void drag(const Grip& grip, render::Point to, const render::Lens& lens);
  /// The speed that a pixel of an arrow stands for.
  [[nodiscard]] double speed_of_a_pixel(const render::Lens& lens) const;

  Runner& runner_;
  Editor& editor_;
  const Status& status_;

  Scene listed_;  // without its view
  std::vector<studio::MovablePart> parts_;
  bool are_parts_stale_ = false;  // after a drag, which may have been refused
  double usual_speed_ = 1;        // which holds still during a drag, as does the duration
  double duration_ = 1;
  std::optional<studio::OrbitPredictor> predictor_;
  std::optional<std::vector<studio::OrbitPredictor::Path>> paths_;
  std::optional<Grip> held_;
  bool has_moved_ = false;
};

}  // namespace sombrero::app
