#pragma once

#include "render/subject.h"

namespace sombrero::render {

/// Converts between positions in the scene and pixels of one picture of it.
class Lens {
 public:
  Lens(const Subject& subject, const View& view, const Rect& area)
      : camera_(view, subject.stage, subject.dimensions),
        area_(area),
        pixel_(2 * camera_.radius() / area.size().y) {
    if (subject.is_seen_from_sun(view)) sky_.emplace(subject.vantage->sun, view, area);
  }

  /// Empty unless the view is from the Sun. In that view, only to_pixel() and area() describe the picture.
  [[nodiscard]] const std::optional<SkyLens>& sky() const { return sky_; }
  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] const Rect& area() const { return area_; }
  /// The length that a pixel covers at the camera's target.
  [[nodiscard]] double pixel() const { return pixel_; }

  /// A position's distance from the eye along the line of sight, relative to that of the camera's target.
  [[nodiscard]] double depth_of(const Vec3& position) const {
    return 1 - glm::dot(position - camera_.target(), camera_.towards_eye()) /
                   (Camera::kEyeDistance * camera_.radius());
  }

  /// Projects a position to pixels. Empty if it is behind the camera.
  [[nodiscard]] std::optional<Point> to_pixel(const Vec3& position) const {
    if (sky_) return sky_->to_pixel(position);
    const Vec3 offset = position - camera_.target();
    const double depth = depth_of(position);
    if (!(depth > 0.02)) return std::nullopt;
    return area_.centre() +
           Point(glm::dvec2(glm::dot(offset, camera_.right()), -glm::dot(offset, camera_.up())) /
                 (depth * pixel_));
  }

  /// The position under a pixel, on the plane through the camera's target.
  [[nodiscard]] Vec3 unproject(Point point) const {
    const glm::dvec2 offset = pixel_ * glm::dvec2(point - area_.centre());
    return camera_.target() + offset.x * camera_.right() - offset.y * camera_.up();
  }

 private:
  Camera camera_;
  Rect area_;
  double pixel_;
  std::optional<SkyLens> sky_;
};

}  // namespace sombrero::render
