#pragma once

#include <span>

#include "physics/hosts/hosts.h"
#include "studio/tools/movable_parts.h"

namespace sombrero::studio {

/// Predicts the orbits of a scene's parts as rigid spheres, under their mutual gravity and the scene's
/// potentials. It ignores tides and dynamical friction. Construction takes some milliseconds per pair of
/// galaxies, and the predictor then works for any positions and velocities.
class OrbitPredictor {
 public:
  using Path = std::vector<Vec3>;

  OrbitPredictor(const Scene& scene, std::span<const MovablePart> parts);

  /// A time somewhat past `view.best_time`, or else about one orbital period, in the scene's unit of time.
  [[nodiscard]] double default_duration(std::span<const MovablePart> parts) const;
  /// One path for each part. They end early if close encounters take too many steps. There are none for a
  /// scene with particle files, whose mass profiles are not known.
  [[nodiscard]] std::vector<Path> predict(std::span<const MovablePart> parts, double duration) const;

 private:
  /// Two parts, with the ratio of their mutual force to that between point masses. The ratio is tabulated in
  /// ln(r), and the table is empty if both parts are points.
  struct Pair {
    std::size_t first, second;
    double max_distance = 1;  // the end of the table; beyond it the parts do not overlap
    std::vector<double> ratios = {};
  };

  [[nodiscard]] std::vector<Vec3> accelerations(std::span<const MovablePart> parts, double time) const;

  Scene scene_;
  Hosts potentials_;
  std::vector<double> masses_;  // of the parts, and then of a cloud, which stays at the origin
  std::vector<Pair> pairs_;
};

}  // namespace sombrero::studio
