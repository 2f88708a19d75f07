#pragma once

#include "models/samplers.h"

namespace sombrero::models {

/// A disc of gas that pressure holds up along z, and with rotation along R (Wang et al. 2010).
class GasDiscModel {
 public:
  struct Parcel {
    Orbit orbit;
    double energy;  // thermal, for each unit of mass
  };

  /// The field and the population must outlive it.
  GasDiscModel(const GalaxyField& field, const Population& disc, const GasDisc& description,
               const Scene& scene);

  /// The `index`th from the outside, in one half of the disc. Random places would start with a noisy
  /// pressure, so these are evenly spread. Safe to call from many threads.
  [[nodiscard]] Parcel at(std::size_t index, double mass_fraction, Random& random) const;

 private:
  [[nodiscard]] double height_holding(double radius, double fraction) const;

  const GalaxyField& field_;
  const Population& disc_;
  Gas gas_;
  bool has_one_temperature_;
  MeridianTable column_;  // the part of the mass at that radius that lies nearer the plane
  MeridianTable warmth_;  // pressure over density
  MeridianTable speed2_;
  MeridianTable epicycle_ratio2_;
};

}  // namespace sombrero::models
