#pragma once

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"
#include "sombrero/io/files.h"

namespace sombrero {

/// A rectangle of square pixels, seen from infinitely far away.
struct SkyFrame {
  Vec3 centre{0};
  Vec3 right{1, 0, 0}, up{0, 1, 0};  // unit vectors; their cross product points at the observer
  double pixel = 1;                  // its side, in the scene's units
  int width = 256, height = 256;
};

/// What an observer would measure, without dust, smoothing, or any noise but the particles' shot noise. Rows
/// run upward. All values are in the scene's units.
struct SkyMaps {
  SkyFrame frame;
  std::vector<double> surface_density;  // of the stars
  std::vector<double> velocity;         // mean line-of-sight velocity, positive away; NaN without stars
  std::vector<double> dispersion;       // the square root of the unbiased variance; NaN with fewer than two
};

/// A component counts only if the scene's view shows it. Black holes, dust and gas never do.
SkyMaps sky_maps(const Scene& scene, const Particles& particles, const SkyFrame& frame);

/// A FITS image of the surface brightness, at one solar luminosity for each solar mass, with the extensions
/// VELOCITY and DISPERSION.
void save_fits(const io::Path& path, const SkyMaps& maps, const Scene& scene, double time);

}  // namespace sombrero
