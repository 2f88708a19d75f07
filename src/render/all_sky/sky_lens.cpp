#include "render/all_sky/sky_lens.h"

#include "render/all_sky/hammer.glsl.h"

namespace sombrero::render {

SkyLens::SkyLens(const SunFrame& sun, const View& view, const Rect& area)
    : sun_(sun.position()),
      from_scene_(view.from_sun == SunView::equatorial ? sun.to_icrs()
                                                       : galactic_from_icrs() * sun.to_icrs()),
      to_map_(glm::transpose(local_axes_at(view.longitude, view.latitude))),
      area_(area) {
  constexpr double kMargin = 1.04;
  const double height = std::max(std::min(area.size().y, area.size().x / 2), 1.0F);
  pixels_per_radian_ = view.zoom * height / (2 * kMargin * kHammerHalfHeight);
}

Point SkyLens::pixel_at(glm::dvec2 angles) const {
  return pixel_of(hammer_point(to_map_ * direction_at(angles.x, angles.y)));
}

std::optional<Point> SkyLens::to_pixel(const Vec3& position) const {
  if (position == sun_) return std::nullopt;
  return pixel_of(hammer_point(to_map_ * (from_scene_ * glm::normalize(position - sun_))));
}

std::optional<glm::dvec2> SkyLens::angles_under(Point pixel) const {
  const glm::dvec2 point = glm::dvec2(pixel - area_.centre()) * glm::dvec2(1, -1) / pixels_per_radian_;
  if (!(hammer_radius(point) <= 1)) return std::nullopt;
  return angles_of(hammer_direction(point) * to_map_);
}

}  // namespace sombrero::render
