#pragma once

#include <glm/mat4x4.hpp>

#include <span>

#include "scene/frame.h"
#include "sombrero/core/rigid_halo.h"

namespace sombrero::render {

/// The centre and size of a scene, fixed when it starts unless the view follows a galaxy. A View is relative
/// to this.
struct Stage {
  Vec3 centre{0};
  /// The initial view radius. Brightness is normalised to it, so that zooming does not change brightness.
  double radius = 1;

  /// Keeps a view radius within what float32 can draw.
  [[nodiscard]] double limit(double view_radius) const {
    return glm::clamp(view_radius, 1e-4 * radius, 1e4 * radius);
  }
};

/// A sample of the galaxy that the view follows, whose median is then the stage's centre. It may be empty.
std::vector<std::uint32_t> followed_rows(const View& view, const Particles& particles);

Stage stage_for(const Scene& scene, const Particles& particles, std::span<const RigidHalo> halos = {});

class Camera {
 public:
  static constexpr double kEyeDistance = 8;  // in view radii, for a narrow field of view like a telescope's

  Camera(const View& view, const Stage& stage, int dimensions);

  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] const Vec3& target() const { return target_; }
  [[nodiscard]] const Vec3& towards_eye() const { return towards_eye_; }
  [[nodiscard]] const Vec3& right() const { return right_; }
  [[nodiscard]] const Vec3& up() const { return up_; }

  /// From a frame's units to clip space, with w = 1 at the target. `aspect` is width over height.
  [[nodiscard]] glm::dmat4 to_clip(const Frame& frame, double aspect) const;

 private:
  Vec3 target_;
  double radius_;
  Vec3 towards_eye_, right_, up_;
};

/// Circles the camera about z, or turns a map of the sky about its poles, as a video's orbit does.
void circle_camera(View& view, double degrees);
/// Turns the scene as if its near side were dragged right by `degrees.x` and up by `degrees.y`, at any roll.
void turn_camera(View& view, glm::dvec2 degrees);
/// Moves the middle of a map of the sky right and up by these angles.
void slide_sky(View& view, glm::dvec2 degrees);
/// Changes its zoom. On the way back to the whole sky, its equator returns to the middle.
void magnify_sky(View& view, double factor);

}  // namespace sombrero::render
