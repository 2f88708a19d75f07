#pragma once

#include "models/samplers.h"

namespace sombrero::models {

/// A gas disc, supported vertically by pressure, and radially by rotation and pressure (Wang et al. 2010).
class GasDiscModel {
 public:
  struct Parcel {
    Orbit orbit;
    double energy;  // specific thermal energy
  };

  /// The field and the population must outlive it.
  GasDiscModel(const GalaxyField& field, const Population& disc, const GasDisc& description,
               const Scene& scene);

  /// The `index`th particle from the outside, in one half of the disc. Random positions would give a noisy
  /// initial pressure, so these are evenly spread. Safe to call from many threads.
  [[nodiscard]] Parcel at(std::size_t index, double mass_fraction, Random& random) const;

 private:
  [[nodiscard]] double height_enclosing(double radius, double fraction) const;

  const GalaxyField& field_;
  const Population& disc_;
  Gas gas_;
  bool is_isothermal_;
  MeridianTable column_;        // the fraction of the mass at that radius that is nearer the plane
  MeridianTable sound_speed2_;  // the isothermal sound speed squared, P / rho
  MeridianTable speed2_;
  MeridianTable epicycle_ratio2_;
};

}  // namespace sombrero::models
