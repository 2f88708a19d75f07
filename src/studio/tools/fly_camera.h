#pragma once

#include "render/camera.h"

namespace sombrero::studio {

/// What the keys ask for; each part is -1, 0 or 1.
struct Steering {
  Vec3 move{0};        // right, up and forward
  glm::dvec2 turn{0};  // right and up
};

/// The direction of `move` in the scene, of length 1 or 0. In 2D forward is up the picture.
Vec3 direction_of(const Vec3& move, const render::Camera& camera, int dimensions);

/// A camera with inertia. Its path does not depend on the frame rate.
class FlyCamera {
 public:
  static constexpr double kTopSpeed = 2;     // view radii a second
  static constexpr double kTopTurning = 70;  // degrees a second

  void fly(View& view, const render::Stage& stage, int dimensions, const Steering& steering, double seconds);
  /// fly() glides to that offset and radius, unless it is steered first.
  void head_for(const Vec3& offset, double radius) { trip_ = {offset, radius}; }
  [[nodiscard]] bool is_moving() const { return trip_ || velocity_ != Vec3(0) || turning_ != Vec3(0); }

 private:
  struct Trip {
    Vec3 offset;
    double radius;
    double done = 0;
  };

  static void travel(Trip& trip, View& view, const render::Stage& stage, double seconds);

  std::optional<Trip> trip_;
  // As parts of the top rates.
  Vec3 velocity_{0};
  Vec3 turning_{0};  // z zooms, in 2D
};

}  // namespace sombrero::studio
