#pragma once

// Converts between a scene's coordinates and the sky. With the default Sun, the scene's are those of
// astropy's Galactocentric frame. Lengths are in kpc and speeds in km/s, as in both galactic and gadget
// units.

#include <glm/mat3x3.hpp>

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

inline constexpr std::array<std::string_view, 6> kSkyColumnNames = {"ra",   "dec",   "distance",
                                                                    "pmra", "pmdec", "radial_velocity"};
inline constexpr std::array<double SkyPoint::*, 6> kSkyMembers = {
    &SkyPoint::ra,   &SkyPoint::dec,   &SkyPoint::distance,
    &SkyPoint::pmra, &SkyPoint::pmdec, &SkyPoint::radial_velocity};

struct PhasePoint {
  Vec3 position{0}, velocity{0};
};

/// The unit vector at a longitude and a latitude, in degrees.
Vec3 direction_at(double longitude, double latitude);
/// That vector, and those to the east and to the north there, as columns.
glm::dmat3 local_axes_at(double longitude, double latitude);
/// The longitude, from 0 up to 360, and the latitude of a vector, in degrees.
glm::dvec2 angles_of(const Vec3& direction);
/// The rotation from the Cartesian axes of ICRS to those of Galactic coordinates.
glm::dmat3 galactic_from_icrs();

/// The Sun's position, velocity and axes in a scene, at one time.
class SunFrame {
 public:
  /// `centre` is the Galactic centre. Throws InputError if the Sun's height exceeds its distance.
  explicit SunFrame(const Sun& sun = {}, const PhasePoint& centre = {});

  [[nodiscard]] const Vec3& position() const { return sun_.position; }
  [[nodiscard]] const Vec3& velocity() const { return sun_.velocity; }
  /// The rotation from the scene's axes to those of ICRS. Its transpose is its inverse.
  [[nodiscard]] const glm::dmat3& to_icrs() const { return to_icrs_; }

  /// A point at the Sun itself has no direction, and gets zeros.
  [[nodiscard]] SkyPoint to_sky(const PhasePoint& point) const;
  [[nodiscard]] PhasePoint from_sky(const SkyPoint& star) const;

 private:
  PhasePoint sun_;
  glm::dmat3 to_icrs_;
};

/// Why the scene has no sky, as a clause that names the key to change. Empty if it has one.
std::string why_no_sky(const Scene& scene);
/// Throws InputError, which starts with `what`, if the scene has no sky.
void require_sky(const Scene& scene, std::string_view what);

/// The index of the galaxy that the Sun follows, if it follows one. Throws InputError for a bad sun.follows.
std::optional<std::size_t> galaxy_of_sun(const Sun& sun);

/// The Galactic centre that sun.follows names, at the snapshot's time. The particles matter only for a galaxy
/// without a rigid halo, and a sample of them is enough. Throws InputError if there is no such part.
PhasePoint galactic_centre(const Scene& scene, const Snapshot& snapshot);

inline SunFrame sun_frame(const Scene& scene, const Snapshot& snapshot) {
  return SunFrame(scene.view.sun, galactic_centre(scene, snapshot));
}

}  // namespace sombrero
