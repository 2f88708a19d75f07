#pragma once

#include "sombrero/engine/simulation.h"

namespace sombrero {

/// Totals in float64 and scene units. Rigid halos count in the energies and momenta.
struct Diagnostics {
  static constexpr std::array<double, 3> kLagrangianParts = {0.1, 0.5, 0.9};

  double time = 0;
  double kinetic = 0;
  double potential = 0;  // from the simulation's own method
  Vec3 momentum{0};
  Vec3 angular_momentum{0};  // about the origin
  /// Twice the particles' kinetic energy about their mean motion, divided by their virial: 1 in equilibrium.
  /// In a cluster of real stars, each binary counts as one body.
  double virial_ratio = 0;
  /// The radii about the centre of mass that enclose the fractions kLagrangianParts of the particles' mass.
  /// In a cluster of real stars they are about its density centre.
  std::array<double, 3> lagrangian_radii{};
  // These are for gas with hydrodynamics.
  double thermal = 0;
  double gas_mass = 0;
  double star_formation_rate = 0;  // expected from the gas's current state, in solar masses per year
  // See Energies.
  double scale_factor = 1;
  double expansion_work = 0;
  double work = 0;

  [[nodiscard]] double energy() const { return kinetic + potential + thermal; }
};

/// O(N), beyond the force evaluation that the next step reuses.
Diagnostics diagnose(Simulation& simulation, Progress& progress = Progress::unwatched());
/// The same, for a caller that already has the current snapshot.
Diagnostics diagnose(Simulation& simulation, const Snapshot& now, Progress& progress = Progress::unwatched());

struct Energies {
  double kinetic = 0;
  double potential = 0;
  double thermal = 0;
  double scale_factor = 1;
  /// The integral of K + (3 gamma - 4) T over the scale factor, for the kinetic K and the thermal T, since
  /// the physics last changed.
  double expansion_work = 0;
  /// The work done by friction, drag and time-dependent hosts since the physics last changed.
  double work = 0;

  [[nodiscard]] double total() const { return kinetic + potential + thermal; }
  /// The total minus the work. In a cosmological run, the constant of the Layzer-Irvine equation.
  [[nodiscard]] double conserved() const { return scale_factor * total() + expansion_work - work; }
};

inline Energies energies_of(const Diagnostics& all) {
  return {all.kinetic, all.potential, all.thermal, all.scale_factor, all.expansion_work, all.work};
}

/// Only the energies of diagnose(). From a GPU this downloads just a few numbers.
Energies measure_energies(Simulation& simulation, Progress& progress = Progress::unwatched());

/// The potential of the rigid halos, the uniform field and the analytic potentials at a position, at time 0.
double external_potential(const Scene& scene, const std::vector<RigidHalo>& halos, const Vec3& position);

/// The radius that encloses the fraction `part` of the total weight. Reorders the (radius, weight) pairs.
double weighted_quantile(std::vector<glm::dvec2>& samples, double part);

}  // namespace sombrero
