#pragma once

#include <glm/trigonometric.hpp>
#include <optional>

#include "render/pen.h"
#include "scene/sun_frame.h"

namespace sombrero::render {

/// Where the sky is seen from, at one time.
struct Vantage {
  SunFrame sun;
  /// The distance within which a fifth of the stars lie. Brightness is normalised to it.
  double near_distance = 1;
  /// Why the scene cannot be seen from the Sun, or empty if it can.
  std::string fault = {};
};

/// Converts between directions on the sky and the pixels of a map of it. Angles are in degrees, in the view's
/// coordinates.
class SkyLens {
 public:
  SkyLens(const SunFrame& sun, const View& view, const Rect& area);

  /// The rotation from the scene's axes to the map's: towards its middle, to the left, and up.
  [[nodiscard]] glm::dmat3 scene_to_map() const { return to_map_ * from_scene_; }
  /// Half of the picture's width and height in the projection's units, which near its middle are radians.
  [[nodiscard]] glm::dvec2 half_size() const { return glm::dvec2(area_.size()) / (2 * pixels_per_radian_); }
  [[nodiscard]] double degrees_per_pixel() const { return glm::degrees(1 / pixels_per_radian_); }
  [[nodiscard]] const Rect& area() const { return area_; }

  /// The longitude and latitude of a position in the scene.
  [[nodiscard]] glm::dvec2 angles_to(const Vec3& position) const {
    return angles_of(from_scene_ * (position - sun_));
  }
  [[nodiscard]] Point pixel_at(glm::dvec2 angles) const;
  /// Empty for the Sun's own position.
  [[nodiscard]] std::optional<Point> to_pixel(const Vec3& position) const;
  /// Empty outside the map's outline.
  [[nodiscard]] std::optional<glm::dvec2> angles_under(Point pixel) const;
  /// A point of the projection, as hammer_point() gives it.
  [[nodiscard]] Point pixel_of(glm::dvec2 point) const {
    return area_.centre() + Point(pixels_per_radian_ * glm::dvec2(point.x, -point.y));
  }

 private:
  Vec3 sun_;
  glm::dmat3 from_scene_;  // to the view's coordinates
  glm::dmat3 to_map_;      // from those
  Rect area_;
  double pixels_per_radian_;
};

}  // namespace sombrero::render
