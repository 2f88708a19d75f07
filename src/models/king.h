#pragma once

#include <vector>

namespace sombrero::models {

/// The lowered isothermal sphere of King (1966), in units of its core radius.
class KingSphere {
 public:
  /// `depth` is W0, the central potential in units of the squared velocity parameter.
  explicit KingSphere(double depth);

  /// The log density, up to a constant. Past the tidal radius the density is negligible, but its logarithm is
  /// finite.
  [[nodiscard]] double log_density(double x) const;
  [[nodiscard]] double tidal_radius() const { return tidal_radius_; }

 private:
  std::vector<double> depths_;  // at even steps of asinh(x); the last is below 0
  double tidal_radius_ = 0;
};

}  // namespace sombrero::models
