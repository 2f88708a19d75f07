#pragma once

// Arms and a bar as kinematic density waves (Binney and Tremaine 2008). An orbit closes into an oval with m
// lobes when it is seen from a frame that turns at Omega - kappa / m. Nested ovals that share an axis make a
// bar; if each lags the one inside it, they crowd into trailing arms. Stars pass through the pattern, which
// winds up only as fast as Omega - kappa / m changes with radius.

#include "models/samplers.h"

namespace sombrero::models {

/// Moves the particles of an anticlockwise disc onto such ovals. Each keeps its energy and its random
/// epicycle, so the pattern is sharp in the dynamically cold dust and broad in the warmer stars.
class DensityWave {
 public:
  /// `field` and `galaxy` must outlive this object. `component` is the disc, the dust or the gas.
  DensityWave(const GalaxyField& field, const Galaxy& galaxy, Component component, std::uint64_t seed);

  [[nodiscard]] static bool is_wanted(const Galaxy& galaxy, Component component);
  /// Safe to call from many threads.
  [[nodiscard]] Orbit applied_to(const Orbit& orbit) const;

 private:
  struct Oval {
    double ellipticity;  // half the logarithm of its longest radius over its shortest
    double direction;    // of a longest radius, in radians
  };

  /// A faint wave of many arms. A few of them give the main arms kinks and spurs.
  struct Ripple {
    std::int64_t count;
    double winding;    // the cotangent of its pitch
    double direction;  // at one scale length, in radians
  };

  [[nodiscard]] Oval bar_at(double radius) const;
  [[nodiscard]] Oval arms_at(double radius) const;
  [[nodiscard]] Oval ripple_at(const Ripple& ripple, double radius) const;
  /// 1 within the bar and 0 well beyond it.
  [[nodiscard]] double bar_weight(double radius) const;
  [[nodiscard]] std::optional<double> circular_radius(double energy) const;

  const GalaxyField& field_;
  const Galaxy& galaxy_;
  bool is_dust_;
  double bar_radius_;  // of the circular orbit with the energy of the oval that reaches the bar's tips
  MeridianTable epicycle_ratio2_;        // (kappa / 2 Omega)^2
  std::vector<double> circular_energy_;  // at each node, ascending
  std::vector<Ripple> ripples_;
};

}  // namespace sombrero::models
