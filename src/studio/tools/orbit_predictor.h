#pragma once

#include <span>

#include "physics/external_potentials.h"
#include "studio/tools/movable_parts.h"

namespace sombrero::studio {

/// The orbits of a scene's parts, taken as rigid spheres in each other's gravity and the scene's potentials.
/// It leaves out tides and dynamical friction. Making it takes some milliseconds for each pair of galaxies,
/// and it then serves for any positions and velocities.
class OrbitPredictor {
 public:
  using Path = std::vector<Vec3>;

  OrbitPredictor(const Scene& scene, std::span<const MovablePart> parts);

  /// A little past the scene's best moment, or else about one orbit. In the scene's unit of time.
  [[nodiscard]] double usual_duration(std::span<const MovablePart> parts) const;
  /// One path for each part. They end early if close encounters take too many steps. There are none for a
  /// scene with particle files, whose mass profiles are not known.
  [[nodiscard]] std::vector<Path> predict(std::span<const MovablePart> parts, double duration) const;

 private:
  /// Two parts, with each one's acceleration over that which the other's mass would give from a point. It is
  /// tabulated in ln(r), and empty for two points.
  struct Pair {
    std::size_t first, second;
    double reach = 1;  // of the table; beyond it the parts do not overlap
    std::vector<double> ratios = {};
  };

  [[nodiscard]] std::vector<Vec3> accelerations(std::span<const MovablePart> parts, double time) const;

  Scene scene_;
  ExternalPotentials potentials_;
  std::vector<double> masses_;  // of the parts, and then of a cloud, which stays at the origin
  std::vector<Pair> pairs_;
};

}  // namespace sombrero::studio
