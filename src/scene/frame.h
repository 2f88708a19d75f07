#pragma once

#include "sombrero/core/particles.h"
#include "sombrero/core/scene.h"

namespace sombrero {

/// The particles' centre and extent. These are quantiles, so that one escaping particle changes neither.
struct Spread {
  Vec3 centre{0};
  double median_radius = 1;  // never zero
  double outer_radius = 1;   // encloses 99% of the particles
};

Spread spread_of(const std::vector<Vec3>& positions);

/// Maps scene units to the solvers' float32 units, in which G = 1, the total mass is 1 and the particles
/// lie about one unit from the origin. SI input or a distant galaxy then costs no accuracy.
struct Frame {
  Vec3 origin{0};
  double length = 1;
  double mass = 1;  // infinite when G = 0, which makes every internal mass zero
  double speed = 1;
  double time = 1;
  double image_side = 1;  // internal; the cube that blur-classic covers
  bool periodic = false;

  Frame() = default;
  Frame(const Scene& scene, const Particles& particles);

  [[nodiscard]] double acceleration() const { return speed * speed / length; }
  [[nodiscard]] Record position_record(const Vec3& x, double particle_mass) const;
  [[nodiscard]] Vec3 position_of(const Record& record) const { return origin + length * Vec3(record); }
};

/// Wraps a coordinate into [-0.5, 0.5).
inline float wrap_coordinate(float x) {
  const float folded = x - std::floor(x + 0.5F);
  return folded < -0.5F ? folded + 1 : (folded >= 0.5F ? folded - 1 : folded);
}

}  // namespace sombrero
