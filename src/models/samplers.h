#pragma once

// Samples positions and velocities in equilibrium with a galaxy's field, about its own centre and axis. The
// velocity moments come from the Jeans equations (Binney and Tremaine 2008), as in the galaxies of Hernquist
// (1993). `sombrero-benchmarks validation` measures how well the equilibrium holds, with the limits chosen
// here.

#include "models/galaxy_field.h"
#include "sombrero/core/random.h"

namespace sombrero::models {

struct Orbit {
  Vec3 position;
  Vec3 velocity;
};

/// From (radial, tangential, vertical) components at an azimuth.
inline Vec3 from_cylindrical(const Vec3& v, double azimuth) {
  const double c = std::cos(azimuth);
  const double s = std::sin(azimuth);
  return {c * v.x - s * v.y, s * v.x + c * v.y, v.z};
}

/// The log density at each node, up to a constant.
MeridianTable log_density_of(const GalaxyField& field, const Population& part);
/// The squared dispersion that supports a population vertically: d(rho sigma_z^2)/dz = -rho dPhi/dz.
MeridianTable vertical_dispersion2(const GalaxyField& field, const MeridianTable& log_density);

/// Draws a particle at the radius that encloses `mass_fraction` of its population. Safe to call from many
/// threads. It keeps references to the field and the population that it was made from.
using Sampler = std::function<Orbit(double mass_fraction, Random& random)>;

/// The anisotropy parameter at r (Binney's beta) is (r^2 + beta radius^2) / (r^2 + radius^2).
struct Anisotropy {
  double beta = 0;
  std::optional<double> radius = {};

  [[nodiscard]] bool is_isotropic() const { return beta == 0 && !radius; }
};

/// `rotation` is the fraction of retrograde orbits that are made prograde, or the reverse if it is negative.
/// The message of an InputError starts with the last word of the offending key.
Sampler spheroid_sampler(const GalaxyField& field, const Population& spheroid, double rotation,
                         const Anisotropy& anisotropy = {});

/// The `rotation` that gives a halo this spin parameter within `radius`. Throws as spheroid_sampler() does.
double rotation_for_spin(const Sampler& non_rotating, const Population& halo, double radius, double spin,
                         double gravity);

/// `toomre_q` sets the radial dispersion; without it, that equals the vertical one.
Sampler disc_sampler(const GalaxyField& field, const Population& disc, std::optional<double> toomre_q,
                     const Scene& scene);

Sampler tracer_sampler(const GalaxyField& field, const Tracers& tracers);

}  // namespace sombrero::models
