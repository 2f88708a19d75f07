#include "analysis/mock/sky_projection.h"

#include <glm/trigonometric.hpp>

#include "analysis/hubble_law.h"
#include "analysis/measurements/measurement.h"

namespace sombrero {

SkyProjection::SkyProjection(const Scene& scene, const Snapshot& snapshot, const SkyFrame& view,
                             const Telescope& telescope)
    : box_(scene.periodic),
      distance_(telescope.distance),
      middle_(glm::dvec2(telescope.width, telescope.height) / 2.0),
      centre_(view.centre) {
  constexpr double kWidestField = 30;  // degrees
  if (scene.cosmology.expands() && snapshot.scale_factor > 0) {
    scale_factor_ = snapshot.scale_factor;
    hubble_ = hubble_parameter(scene, scale_factor_);
  }
  pixel_ = telescope.pixel ? *telescope.pixel * kRadiansInArcsecond : scale_factor_ * view.pixel / distance_;
  if (const double field = glm::degrees(2 * pixel_ * std::max(middle_.x, middle_.y));
      !(field <= kWidestField))
    throw InputError("the image would be {:.3g} degrees wide, and the limit is {:g}; give a {}", field,
                     kWidestField,
                     telescope.pixel ? "smaller pixel, in arcseconds" : "greater distance, in kpc");

  Vec3 right = view.right, up = view.up;
  if (telescope.inclination) {
    const auto number = static_cast<std::size_t>(telescope.galaxy);
    analysis::require_galaxy(scene, ParticleView::of(snapshot), number);
    const GalaxyStructure galaxy(scene, snapshot, number);
    centre_ = galaxy.centre();
    centre_velocity_ = galaxy.velocity();
    // The disc is tilted about its major axis, whose receding end is up.
    const std::array<Vec3, 3>& axes = galaxy.axes();
    const double azimuth = glm::radians(scene.view.azimuth), tilt = glm::radians(*telescope.inclination);
    up = std::cos(azimuth) * axes[0] + std::sin(azimuth) * axes[1];
    right = glm::cross(up, std::cos(tilt) * axes[2] - std::sin(tilt) * glm::cross(axes[2], up));
  } else if (telescope.galaxy != 0) {
    throw InputError("galaxy says whose inclination is given; give inclination too");
  }
  const double turn = glm::radians(telescope.position_angle);
  north_ = std::cos(turn) * up + std::sin(turn) * right;
  west_ = std::cos(turn) * right - std::sin(turn) * up;
  away_ = glm::cross(north_, west_);
}

SkyProjection::Seen SkyProjection::operator()(const Vec3& position, const Vec3& velocity) const {
  const Vec3 offset = scale_factor_ * nearest_image(position - centre_, box_);
  const double depth = distance_ + glm::dot(offset, away_);
  if (!(depth > 0)) return {};
  const Vec3 sight = offset + distance_ * away_;
  const double pixels = 1 / (depth * pixel_), inverse_range = 1 / glm::length(sight);
  return {middle_.x + pixels * glm::dot(offset, west_), middle_.y + pixels * glm::dot(offset, north_),
          scale_factor_ * pixels, square(distance_ * inverse_range),
          glm::dot(velocity - centre_velocity_ + hubble_ * offset, sight) * inverse_range};
}

}  // namespace sombrero
