#pragma once

#include "analysis/mock/exposure.h"
#include "analysis/mock/image_kinds.h"
#include "analysis/mock/sky_projection.h"
#include "analysis/mock/stellar_light.h"
#include "scene/individual_stars.h"

namespace sombrero {

/// The star particles, or the gas particles, that can add to an image.
class Emitters {
 public:
  struct Source {
    std::uint32_t row;
    double dilution, velocity;  // as in SkyProjection::Seen
    double line_width;          // the standard deviation of its thermal velocities along one axis
  };

  /// `ages` are in Myr, for each particle without a birth time. It refers to them, the scene and the
  /// snapshot.
  Emitters(ImageKind::Matter matter, const Scene& scene, const Snapshot& snapshot,
           std::span<const float> ages, const Telescope& telescope, const SkyProjection& projection,
           int margin);

  /// In Jy, of a star particle.
  [[nodiscard]] BandFluxes light_of(const Source& source) const;
  /// In the unit of ImageKind::Weight.
  [[nodiscard]] double weight_of(const Source& source, const ImageKind& kind) const;

  BigVector<ImageSpot> spots;
  BigVector<Source> sources;  // in the same order

 private:
  /// In Myr. NaN if the particle has no birth time.
  [[nodiscard]] double time_since_birth(std::size_t row) const;
  /// From 10 pc: of a single star, or else of a stellar population.
  [[nodiscard]] BandFluxes absolute_light_of(std::size_t row) const;

  const Scene& scene_;
  const Particles& particles_;
  IndividualStars stars_;
  std::span<const float> ages_;
  std::span<const double> births_, initial_masses_, metallicities_, densities_, energies_;
  double time_, distance_, scale_factor_;
};

}  // namespace sombrero
