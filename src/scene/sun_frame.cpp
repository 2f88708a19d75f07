#include "scene/sun_frame.h"

#include <algorithm>
#include <charconv>
#include <glm/ext/matrix_transform.hpp>

#include "scene/frame.h"
#include "scene/host.h"
#include "sombrero/core/errors.h"

namespace sombrero {
namespace {

/// The speed in km/s of a proper motion of 1 mas a year at 1 kpc, which is one au in a Julian year.
constexpr double kSpeedOfProperMotion = 149'597'870.7 / (365.25 * 86'400);

glm::dmat3 turn_about(const Vec3& axis, double degrees) {
  return glm::rotate(glm::dmat4(1), glm::radians(degrees), axis);
}

/// N - 1 if sun.follows is `list`.N, and 0 if it is `list` alone.
std::optional<std::size_t> followed_index(const Sun& sun, std::string_view list) {
  if (!sun.follows.starts_with(list)) return std::nullopt;
  if (sun.follows == list) return 0;
  std::size_t number = 0;
  const char* const end = sun.follows.data() + sun.follows.size();
  const auto [after, error] = std::from_chars(sun.follows.data() + list.size() + 1, end, number);
  const bool is_valid = sun.follows[list.size()] == '.' && error == std::errc() && after == end && number > 0;
  return is_valid ? std::optional(number - 1) : std::nullopt;
}

PhasePoint centre_of_potential(const Scene& scene, const Snapshot& snapshot, std::size_t index) {
  const HostMotion now = host_motion(scene, scene.potentials[index], snapshot.halos, snapshot.time);
  return {now.position, now.velocity};
}

std::optional<std::size_t> usual_potential_of_sun(const Scene& scene) {
  const auto milky_way = std::ranges::find(scene.potentials, PotentialKind::mw2014, &AnalyticPotential::kind);
  if (milky_way != scene.potentials.end()) return milky_way - scene.potentials.begin();
  return !scene.potentials.empty() && scene.potentials[0].moves() ? std::optional<std::size_t>(0)
                                                                  : std::nullopt;
}

/// The median position and mean velocity of the galaxy's inner particles. Dropping the outer half a few times
/// leaves out tidal tails.
PhasePoint centre_of_followed_galaxy(const Snapshot& snapshot, std::size_t galaxy) {
  constexpr int kHalvings = 2;
  constexpr std::size_t kFewest = 64;
  const auto halo = std::ranges::find(snapshot.halos, galaxy, &RigidHalo::galaxy);
  if (halo != snapshot.halos.end()) return {halo->position, halo->velocity};
  const Particles& particles = snapshot.particles;
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (particles.galaxy[i] == galaxy) rows.push_back(i);
  }
  if (rows.empty()) throw InputError("sun.follows names galaxy {}, which has no particles", galaxy + 1);
  Spread spread;
  for (int halving = 0;; ++halving) {
    std::vector<Vec3> positions(rows.size());
    std::ranges::transform(rows, positions.begin(), [&](std::size_t i) { return particles.position[i]; });
    spread = spread_of(positions);
    if (halving == kHalvings || rows.size() < 2 * kFewest) break;
    std::erase_if(rows, [&](std::size_t i) {
      return glm::distance(particles.position[i], spread.centre) > spread.median_radius;
    });
  }
  Vec3 velocity(0);
  for (const std::size_t i : rows) velocity += particles.velocity[i] / static_cast<double>(rows.size());
  return {spread.centre, velocity};
}

}  // namespace

glm::dmat3 local_axes_at(double longitude, double latitude) {
  const double cos_l = std::cos(glm::radians(longitude)), sin_l = std::sin(glm::radians(longitude));
  const double cos_b = std::cos(glm::radians(latitude)), sin_b = std::sin(glm::radians(latitude));
  return {Vec3(cos_b * cos_l, cos_b * sin_l, sin_b), Vec3(-sin_l, cos_l, 0),
          Vec3(-sin_b * cos_l, -sin_b * sin_l, cos_b)};
}

Vec3 direction_at(double longitude, double latitude) { return local_axes_at(longitude, latitude)[0]; }

glm::dvec2 angles_of(const Vec3& direction) {
  return {std::fmod(glm::degrees(std::atan2(direction.y, direction.x)) + 360, 360),
          glm::degrees(std::atan2(direction.z, std::hypot(direction.x, direction.y)))};
}

glm::dmat3 galactic_from_icrs() {
  // The ICRS directions of the Galactic axes, as astropy gives them.
  return glm::transpose(glm::dmat3(Vec3(-0.05487565771259163, -0.8734370519556159, -0.48383507361671546),
                                   Vec3(0.4941094371927268, -0.44482972122329517, 0.7469821839866676),
                                   Vec3(-0.8676661375596576, -0.19807633727300059, 0.45598381368730156)));
}

SunFrame::SunFrame(const Sun& sun, const PhasePoint& centre) {
  // Sagittarius A* in ICRS, and the roll about the line to it that makes the Galactic plane level.
  constexpr double kCentreRa = 266.4051, kCentreDec = -28.936175, kRoll = 58.5986320306;
  const Vec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
  if (std::abs(sun.height) > sun.distance)
    throw InputError("sun.height is {:g}, which exceeds sun.distance, {:g}", sun.height, sun.distance);
  const glm::dmat3 galaxy =
      turn_about(z, sun.node) * turn_about(x, sun.inclination) * turn_about(z, sun.azimuth);
  // The x axis of these runs from the Sun to the Galactic centre.
  const glm::dmat3 sight = galaxy * turn_about(y, glm::degrees(std::asin(sun.height / sun.distance)));
  sun_ = {centre.position - sun.distance * sight[0], centre.velocity + galaxy * sun.velocity};
  to_icrs_ = local_axes_at(kCentreRa, kCentreDec) * turn_about(x, kRoll) * glm::transpose(sight);
}

SkyPoint SunFrame::to_sky(const PhasePoint& point) const {
  const Vec3 offset = to_icrs_ * (point.position - sun_.position);
  const double distance = glm::length(offset);
  if (distance == 0) return {};
  const glm::dvec2 angles = angles_of(offset);
  const Vec3 motion = (to_icrs_ * (point.velocity - sun_.velocity)) * local_axes_at(angles.x, angles.y);
  const double scale = kSpeedOfProperMotion * distance;
  return {angles.x, angles.y, distance, motion.y / scale, motion.z / scale, motion.x};
}

PhasePoint SunFrame::from_sky(const SkyPoint& star) const {
  const glm::dmat3 axes = glm::transpose(to_icrs_) * local_axes_at(star.ra, star.dec);
  const double scale = kSpeedOfProperMotion * star.distance;
  return {sun_.position + star.distance * axes[0],
          sun_.velocity + axes * Vec3(star.radial_velocity, scale * star.pmra, scale * star.pmdec)};
}

std::string why_no_sky(const Scene& scene) {
  if (scene.units == UnitSystem::n_body)
    return "it needs kpc and km/s, and the units are n-body; set units to galactic if the numbers are in "
           "those";
  if (scene.periodic > 0) return "a periodic box has no Sun; set periodic to 0";
  if (scene.dimensions == 2) return "a scene in 2D has no sky; set dimensions to 3";
  return "";
}

void require_sky(const Scene& scene, std::string_view what) {
  if (const std::string reason = why_no_sky(scene); !reason.empty()) throw InputError("{}: {}", what, reason);
}

std::optional<std::size_t> galaxy_of_sun(const Sun& sun) {
  const std::optional<std::size_t> galaxy = followed_index(sun, "galaxy");
  if (!galaxy && !followed_index(sun, "potential") && sun.follows != "auto" && sun.follows != "origin")
    throw InputError("sun.follows must be auto, origin, potential.N or galaxy.N, not '{}'", sun.follows);
  return galaxy;
}

PhasePoint galactic_centre(const Scene& scene, const Snapshot& snapshot) {
  const Sun& sun = scene.view.sun;
  if (const std::optional<std::size_t> galaxy = galaxy_of_sun(sun))
    return centre_of_followed_galaxy(snapshot, *galaxy);
  const std::optional<std::size_t> potential =
      sun.follows == "auto" ? usual_potential_of_sun(scene) : followed_index(sun, "potential");
  if (!potential) return {};
  if (*potential >= scene.potentials.size())
    throw InputError("sun.follows is {}, and the scene has {} potentials", sun.follows,
                     scene.potentials.size());
  return centre_of_potential(scene, snapshot, *potential);
}

}  // namespace sombrero
