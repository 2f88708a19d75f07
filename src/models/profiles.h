#pragma once

#include <functional>
#include <vector>

#include "sombrero/core/galaxy.h"

namespace sombrero::models {

/// How mass is spread over one radial coordinate: the spheroidal radius, or a disc's cylindrical one.
class RadialProfile {
 public:
  /// `log_density` is up to a constant; it is per volume when `space` is 3 and per area when 2.
  RadialProfile(std::function<double(double)> log_density, int space, double scale, double edge);

  [[nodiscard]] double log_density(double r) const { return log_density_(r); }
  [[nodiscard]] double fraction_within(double r) const;
  [[nodiscard]] double radius_enclosing(double fraction) const;
  /// The integral of exp(log_density) over all space.
  [[nodiscard]] double raw_mass() const { return cumulative_.back(); }
  [[nodiscard]] double scale() const { return scale_; }
  /// The radius beyond which there is no mass.
  [[nodiscard]] double edge() const { return radii_.back(); }

  /// The projected surface density.
  [[nodiscard]] RadialProfile flattened() const;

 private:
  std::function<double(double)> log_density_;
  int space_;
  double scale_;
  std::vector<double> radii_;
  std::vector<double> cumulative_;
};

RadialProfile profile_of(const Bulge& bulge);
/// Uses the halo's radius and cutoff. Use halo_profile() if it may be specified by its virial mass.
RadialProfile profile_of(const Halo& halo);
RadialProfile profile_of(const Disc& disc);
RadialProfile profile_of(const DustRing& dust);
RadialProfile profile_of(const GasDisc& gas, const Disc& stars);

}  // namespace sombrero::models
