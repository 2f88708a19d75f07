#pragma once

// Dynamical friction, for simulations and for setting up orbits. Every mass here is multiplied by G.

#include <functional>
#include <optional>

#include "sombrero/core/scene.h"

namespace sombrero {

/// Whether the scene leaves friction on, and has the gravity for which the formula holds.
bool allows_friction(const Scene& scene);

/// The density and velocity dispersion of the matter that produces a field, by the offset from its centre.
class Medium {
 public:
  using Field = std::function<Vec3(const Vec3& offset, double time)>;

  /// Its tables span many decades on either side of `scale`. An interpolated field is less smooth than an
  /// exact one, so it is differenced over longer distances. A field that grows is tabulated at `grown_at`.
  Medium(Field field, double scale, bool is_interpolated, std::optional<double> grown_at = {});
  /// From the mass within each radius, which may be interpolated.
  static Medium sphere(const std::function<double(double)>& mass_within, double scale) {
    return {spherical_field(mass_within), scale, true};
  }
  static Field spherical_field(const std::function<double(double)>& mass_within);

  [[nodiscard]] double density(const Vec3& offset, double time) const;
  [[nodiscard]] double mass_within(double r) const { return profile_at(r).x; }
  /// The squared velocity dispersion along one axis.
  [[nodiscard]] double dispersion2(double r) const { return profile_at(r).y; }
  /// The factor by which the mass and the squared dispersion then differ from those two.
  [[nodiscard]] double growth(const Vec3& offset, double time) const;

 private:
  [[nodiscard]] glm::dvec2 profile_at(double r) const;

  Field field_;
  std::optional<double> grown_at_;
  double innermost_;
  double stencil_;                 // the finite-difference step for the density, as a fraction of the radius
  std::vector<glm::dvec2> table_;  // ln(enclosed mass) and ln(dispersion^2), at equal steps of ln(r)
};

/// The friction on one satellite at one place, as a function of its speed through the host.
struct Wake {
  double strength = 0;  // 4 pi times the satellite's mass, the host's density and the Coulomb logarithm
  double dispersion2 = 0;

  /// The deceleration divided by the speed.
  [[nodiscard]] double rate(double speed) const;
  /// The factor by which the velocity changes within `duration`, which is negative in a backward run.
  [[nodiscard]] double factor(double speed, double duration) const;
};

/// A live satellite acts with the mass that it has within this fraction of its distance from the host.
inline constexpr double kReachOfLiveSatellite = 1;

/// For a compact satellite. `offset` is not zero.
Wake wake_of_body(const Medium& host, const Vec3& offset, double time, double mass,
                  std::optional<double> coulomb_logarithm);
/// For a satellite with a fixed mass profile, such as a recoiling potential.
Wake wake_of_extended_body(const Medium& host, const Vec3& offset, double time, double mass,
                           double half_mass_radius);
/// For a rigid halo, which may be as wide as its orbit and as heavy as its host.
Wake wake_of_halo(const Medium& host, const Vec3& offset, double time, const Medium& halo);

}  // namespace sombrero
