#pragma once

// Dynamical friction, for the run and for the builder of orbits. Every mass here is multiplied by G.

#include <functional>
#include <optional>

#include "sombrero/core/scene.h"

namespace sombrero {

/// Whether the scene leaves friction on, and has the gravity for which the formula holds.
bool allows_friction(const Scene& scene);

/// The matter behind a field, by the offset from its centre.
class Medium {
 public:
  using Field = std::function<Vec3(const Vec3& offset, double time)>;

  /// From an acceleration that is exact in float64. Tables span many decades on either side of `scale`.
  Medium(Field field, double scale) : Medium(std::move(field), scale, 1e-4) {}
  /// From the mass within each radius, which may be interpolated.
  static Medium sphere(const std::function<double(double)>& mass_within, double scale);

  [[nodiscard]] double density(const Vec3& offset, double time) const;
  [[nodiscard]] double mass_within(double r) const { return profile_at(r).x; }
  /// The squared velocity dispersion along one axis.
  [[nodiscard]] double dispersion2(double r) const { return profile_at(r).y; }

 private:
  Medium(Field field, double scale, double stencil);
  [[nodiscard]] glm::dvec2 profile_at(double r) const;

  Field field_;
  double innermost_;
  double stencil_;                 // of the differences that give the density, as a part of the radius
  std::vector<glm::dvec2> table_;  // the logarithms of those two, at even steps of ln(r)
};

/// The friction on one satellite at one place, as a function of its speed through the host.
struct Wake {
  double strength = 0;  // 4 pi times the satellite's mass, the host's density and the Coulomb logarithm
  double dispersion2 = 0;

  /// The deceleration over the speed.
  [[nodiscard]] double rate(double speed) const;
  /// What multiplies the velocity in that time, which is negative in a run backwards.
  [[nodiscard]] double factor(double speed, double duration) const;
};

/// A live satellite acts with the mass that it has within this part of its distance from the host.
inline constexpr double kReachOfLiveSatellite = 1;

/// For a compact satellite. `offset` is not zero.
Wake wake_of_body(const Medium& host, const Vec3& offset, double time, double mass,
                  std::optional<double> coulomb_logarithm);
/// For a rigid halo, which may be as wide as its orbit and as heavy as its host.
Wake wake_of_halo(const Medium& host, const Vec3& offset, double time, const Medium& halo);

}  // namespace sombrero
