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

/// What becomes of the rows of a catalogue that lack a value. By default they are refused.
struct CatalogueGaps {
  bool skip_incomplete = false;
  std::optional<double> distance, pmra, pmdec, radial_velocity;
  bool operator==(const CatalogueGaps&) const = default;
};

}  // namespace sombrero
