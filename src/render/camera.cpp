#include "render/camera.h"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "scene/host.h"

namespace sombrero::render {

std::vector<std::uint32_t> followed_rows(const View& view, const Particles& particles) {
  constexpr std::size_t kMaxRows = 4096;
  std::vector<std::uint32_t> rows;
  if (view.follow == 0) return rows;
  for (std::uint32_t i = 0; i < particles.size(); ++i) {
    if (particles.galaxy[i] + 1 == view.follow && particles.component[i] != Component::halo)
      rows.push_back(i);
  }
  // An odd stride takes both sides of the mirror pairs in which galaxies are generated.
  const std::size_t stride = (rows.size() / kMaxRows) | 1;
  for (std::size_t k = 0; k < rows.size(); k += stride) rows[k / stride] = rows[k];
  rows.resize(divide_up(rows.size(), stride));
  return rows;
}

Stage stage_for(const Scene& scene, const Particles& particles, std::span<const RigidHalo> halos) {
  if (scene.periodic > 0) {
    const double half = scene.periodic / 2;
    return {scene.galaxies.empty() ? Vec3(half, half, scene.dimensions == 3 ? half : 0)
                                   : scene.galaxies[0].position,
            scene.view.radius.value_or(half * (scene.dimensions == 3 ? 1.7 : 1.04))};
  }
  if (const std::vector<std::uint32_t> rows = followed_rows(scene.view, particles); !rows.empty()) {
    std::vector<Vec3> members;
    members.reserve(rows.size());
    for (const std::uint32_t row : rows) members.push_back(particles.position[row]);
    const Spread spread = spread_of(members);
    return {spread.centre, scene.view.radius.value_or(4 * spread.median_radius)};
  }
  std::vector<Vec3> visible;
  for (std::size_t i = 0; i < particles.size(); i += (particles.size() >> 17) | 1) {
    if (particles.component[i] != Component::halo) visible.push_back(particles.position[i]);
  }
  const Spread spread = spread_of(visible.empty() ? particles.position : visible);
  // The centre of mass stays fixed while galaxies orbit it, unless an escaping body has displaced it.
  const Totals totals = totals_of(particles);
  Vec3 centre_of_mass = totals.centre_of_mass;
  double mass = totals.mass;
  for (const RigidHalo& halo : halos) {
    mass += halo.mass;
    if (mass > 0) centre_of_mass = glm::mix(centre_of_mass, halo.position, halo.mass / mass);
  }
  if (const std::optional<Vec3> host = host_centre(scene)) {
    return {*host, scene.view.radius.value_or(1.2 * glm::distance(*host, spread.centre) +
                                              std::min(1.2 * spread.outer_radius, 4 * spread.median_radius))};
  }
  const double shift = glm::distance(centre_of_mass, spread.centre);
  const bool trusted = shift <= spread.outer_radius;
  return {trusted ? centre_of_mass : spread.centre,
          scene.view.radius.value_or(
              std::min(1.2 * spread.outer_radius, 4 * spread.median_radius + (trusted ? shift : 0)))};
}

Camera::Camera(const View& view, const Stage& stage, int dimensions)
    : target_(stage.centre + view.offset), radius_(view.radius.value_or(stage.radius)) {
  const double elevation = glm::radians(dimensions == 2 ? 90 : view.elevation);
  const double azimuth = glm::radians(dimensions == 2 ? 0 : view.azimuth);
  right_ = {std::cos(azimuth), std::sin(azimuth), 0};
  towards_eye_ = std::cos(elevation) * Vec3(right_.y, -right_.x, 0) + Vec3(0, 0, std::sin(elevation));
  const double roll = glm::radians(view.roll);
  right_ = std::cos(roll) * right_ - std::sin(roll) * glm::cross(towards_eye_, right_);
  up_ = glm::cross(towards_eye_, right_);
}

void circle_camera(View& view, double degrees) {
  double& angle = view.from_sun == SunView::off ? view.azimuth : view.longitude;
  angle = std::remainder(angle + degrees, 360);
}

void turn_camera(View& view, glm::dvec2 degrees) {
  const double cosine = std::cos(glm::radians(view.roll)), sine = std::sin(glm::radians(view.roll));
  view.azimuth = std::remainder(view.azimuth - (cosine * degrees.x + sine * degrees.y), 360);
  view.elevation = std::clamp(view.elevation - (cosine * degrees.y - sine * degrees.x), -90.0, 90.0);
}

void slide_sky(View& view, glm::dvec2 degrees) {
  // Meridians converge towards the poles. The limit keeps a magnified map from spinning there.
  const double narrowing = std::max(std::cos(glm::radians(view.latitude)), 0.3 / view.zoom);
  view.longitude = std::remainder(view.longitude + degrees.x / narrowing, 360);
  view.latitude = std::clamp(view.latitude - degrees.y, -90.0, 90.0);
}

void magnify_sky(View& view, double factor) {
  constexpr double kMaxZoom = 1000, kLevellingZoom = 2;
  const double before = std::exchange(view.zoom, std::clamp(view.zoom * factor, 1.0, kMaxZoom));
  if (factor < 1 && view.zoom < kLevellingZoom)
    view.latitude *= view.zoom == 1 ? 0 : (view.zoom - 1) / (std::min(before, kLevellingZoom) - 1);
}

glm::dmat4 Camera::to_clip(const Frame& frame, double aspect) const {
  const auto row = [&](const Vec3& direction, double span) {
    return glm::dvec4(direction * frame.length, glm::dot(direction, frame.origin - target_)) / span;
  };
  const glm::dvec4 depth = glm::dvec4(0, 0, 0, 1) - row(towards_eye_, kEyeDistance * radius_);
  return glm::transpose(glm::dmat4(row(right_, radius_ * aspect), row(up_, radius_), glm::dvec4(0), depth));
}

}  // namespace sombrero::render
