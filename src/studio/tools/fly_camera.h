#pragma once

#include "render/camera.h"

namespace sombrero::studio {

/// The input from the flight keys. Each component is -1, 0 or 1.
struct Steering {
  Vec3 move{0};        // right, up and forward
  glm::dvec2 turn{0};  // right and up
};

/// The direction of `move` in the scene, of length 1 or 0. In 2D forward is up the picture.
Vec3 direction_of(const Vec3& move, const render::Camera& camera, int dimensions);

/// A camera with inertia. Its path does not depend on the frame rate.
class FlyCamera {
 public:
  static constexpr double kMaxSpeed = 2;      // view radii per second
  static constexpr double kMaxTurnRate = 70;  // degrees per second

  void fly(View& view, const render::Stage& stage, int dimensions, const Steering& steering, double seconds);
  /// Makes fly() move smoothly to this offset and radius. Steering cancels the move.
  void head_for(const Vec3& offset, double radius) { transition_ = {offset, radius}; }
  [[nodiscard]] bool is_moving() const {
    return transition_ || velocity_ != Vec3(0) || turn_rate_ != Vec3(0);
  }

 private:
  struct Transition {
    Vec3 offset;
    double radius;
    double done = 0;
  };

  static void travel(Transition& transition, View& view, const render::Stage& stage, double seconds);

  std::optional<Transition> transition_;
  // As fractions of the maximum rates.
  Vec3 velocity_{0};
  Vec3 turn_rate_{0};  // z zooms, in 2D
};

}  // namespace sombrero::studio
