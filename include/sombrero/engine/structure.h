#pragma once

#include <map>
#include <memory>

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

struct ParticleView;

/// From each star's density among its six nearest neighbours (Casertano and Hut 1985).
struct ClusterCore {
  Vec3 centre{NAN};      // the mean position, weighted by that density
  double radius = NAN;   // the root-mean-square distance from there, weighted by the density's square
  double density = NAN;  // weighted by itself
};

struct TidalLimit {
  double radius;  // the Jacobi radius; infinite without a tide
  double mass;    // of the bound particles inside it
};

/// The shape of one galaxy, about its own centre and spin axis. It keeps a reference to its snapshot. If a
/// file's particles have no galaxy numbers but form several separate systems, those are numbered by falling
/// mass. In a cluster of real stars, each binary moves as its centre of mass does.
class GalaxyStructure {
 public:
  GalaxyStructure(const Scene& scene, const Snapshot& snapshot, std::size_t galaxy = 0);
  /// For Sombrero's own layers.
  GalaxyStructure(const Scene& scene, const ParticleView& particles, std::size_t galaxy);

  /// Of the densest part, which tidal tails and companions do not displace.
  [[nodiscard]] const Vec3& centre() const;
  [[nodiscard]] const Vec3& velocity() const;
  /// Unit vectors: two in the plane of the disc, and then its spin axis.
  [[nodiscard]] const std::array<Vec3, 3>& axes() const;
  /// The mass that is left after iteratively removing unbound particles, in a spherical potential. The
  /// galaxy's rigid halo, and analytic potentials at its centre, contribute to that potential.
  [[nodiscard]] double bound_mass() const;
  /// In a cluster of real stars, each binary counts as one body. NaN with fewer than seven bodies.
  [[nodiscard]] ClusterCore core() const;
  /// In the tide of the scene's potentials and the other galaxies. Throws InputError unless space is open and
  /// the force is Newton's.
  [[nodiscard]] TidalLimit tidal_limit() const;

  /// Averages over a shell, or in 2D a ring, from 1/1.2 to 1.2 times a radius. The dispersions are the square
  /// roots of unbiased variances, and are zero with fewer than two particles.
  struct Shell {
    double density = 0;
    double dispersion = 0;         // along one axis, about the mean rotation and expansion
    double radial_dispersion = 0;  // along the spherical radius
  };
  [[nodiscard]] std::map<Component, std::vector<Shell>> profiles(const std::vector<double>& radii) const;

  /// Spherical; zero if the galaxy has no such particles.
  [[nodiscard]] double half_mass_radius(Component component) const;
  /// The median height of the disc above its plane.
  [[nodiscard]] double disc_thickness() const;
  /// The half-mass radius of the disc, or else of everything.
  [[nodiscard]] double visible_radius() const;
  /// The m = 2 Fourier amplitude of the disc within 1.5 half-mass radii: 0 when round, over 0.2 when barred.
  /// The shot noise is subtracted from its square.
  [[nodiscard]] double bar_strength() const;
  /// The bar's angular speed, as a velocity over a length. Positive if it rotates with the disc, and 0 if
  /// there is no bar.
  [[nodiscard]] double pattern_speed() const;

  /// The circular speed that each component's gravity alone would give at these radii; a rigid halo, and
  /// analytic potentials at the centre, count as `halo`. Their squares add up to the total. Negative where
  /// the force is outward.
  [[nodiscard]] std::map<Component, std::vector<double>> rotation_curves(
      const std::vector<double>& radii) const;

 private:
  struct Members;
  std::shared_ptr<const Members> members_;
};

/// Adds the components' curves, of `radii` speeds each, in quadrature. Negative where the force is outward.
std::vector<double> total_rotation_curve(const std::map<Component, std::vector<double>>& curves,
                                         std::size_t radii);

}  // namespace sombrero
