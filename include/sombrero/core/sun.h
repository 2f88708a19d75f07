#pragma once

// The settings that relate a scene to the sky. scene/sky_settings.cpp explains each field.

#include <optional>
#include <string>

#include "sombrero/core/vectors.h"

namespace sombrero {

/// Where the sky is seen from, in kpc, km/s and degrees. The defaults are the v4.0 parameters of astropy's
/// Galactocentric frame.
struct Sun {
  double distance = 8.122;
  double height = 0.0208;
  Vec3 velocity{12.9, 245.6, 7.78};
  double azimuth = 0;
  double inclination = 0;
  double node = 0;
  std::string follows = "auto";
  bool operator==(const Sun&) const = default;
};

/// A star in ICRS, in Gaia's units: degrees, kpc, mas a year and km/s. `pmra` includes cos(dec).
struct SkyPoint {
  double ra = 0, dec = 0, distance = 0, pmra = 0, pmdec = 0, radial_velocity = 0;
  bool operator==(const SkyPoint&) const = default;
};

/// What becomes of the rows of a catalogue that lack a value. By default they are refused.
struct CatalogueGaps {
  bool skip_incomplete = false;
  std::optional<double> distance, pmra, pmdec, radial_velocity;
  bool operator==(const CatalogueGaps&) const = default;
};

}  // namespace sombrero
