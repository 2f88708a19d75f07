#pragma once

#include "analysis/mock/telescope.h"
#include "engine/particle_view.h"
#include "sombrero/engine/sky_maps.h"

namespace sombrero {

inline constexpr double kRadiansInArcsecond = kPi / (180 * 3600);

/// The gnomonic (TAN) projection of a scene, with north up and east to the left.
class SkyProjection {
 public:
  struct Seen {
    double x, y;      // in pixels from the lower left corner
    double pixels;    // that one unit of the scene's length spans there; 0 behind the observer
    double dilution;  // the flux, over that of the same source at the telescope's distance
    double velocity;  // away from the observer, without the systemic velocity
  };

  /// `view` gives the direction, the middle and the pixel, where the telescope does not. Throws InputError.
  SkyProjection(const Scene& scene, const Snapshot& snapshot, const SkyFrame& view,
                const Telescope& telescope);

  [[nodiscard]] Seen operator()(const Vec3& position, const Vec3& velocity) const;
  /// In arcseconds.
  [[nodiscard]] double pixel() const { return pixel_ / kRadiansInArcsecond; }

 private:
  double box_, distance_;
  double scale_factor_ = 1, hubble_ = 0;  // which make a cosmological box physical
  glm::dvec2 middle_;
  Vec3 centre_, centre_velocity_{0}, west_, north_, away_;
  double pixel_;  // in radians
};

}  // namespace sombrero
