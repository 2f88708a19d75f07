#pragma once

// The orbits that a snapshot's particles would follow in the hosts alone. All values are in the scene's
// units.

#include <optional>
#include <span>

#include "sombrero/core/progress.h"
#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// One orbit, relative to the centre of the first potential.
struct OrbitSummary {
  // The extremes between the snapshot's time and the wanted times. The height is along that potential's z
  // axis.
  double pericentre = HUGE_VAL, apocentre = 0, z_max = 0;
  double eccentricity = 0;  // (apocentre - pericentre) / (apocentre + pericentre)
  // Per unit mass, at the snapshot's time.
  double energy = 0;
  Vec3 angular_momentum{0};
};

struct WholeOrbits {
  std::vector<OrbitSummary> summaries;
  /// With all the times of one orbit together. The energies are per unit mass, as in a summary.
  std::vector<Vec3> positions, velocities;
  std::vector<double> energies;
  std::vector<HostMotion> centres;  // of the first potential, at each time
};

/// Why the scene has no such orbits, if it has none.
std::optional<std::string> refusal_of_orbits(const Scene& scene);
/// What they leave out of the scene's physics, if anything.
std::optional<std::string> note_on_orbits(const Scene& scene, const Snapshot& snapshot);

/// The time of one circular orbit at the distance of a typical particle, or 0 if it feels no force.
double typical_orbital_period(const Scene& scene, const Snapshot& snapshot);

/// Follows these rows to the times, which may be in any order, and before or after the snapshot's. Throws
/// InputError if the scene is refused, or an orbit cannot be followed.
WholeOrbits whole_orbits(const Scene& scene, const Snapshot& snapshot, std::span<const std::size_t> rows,
                         std::span<const double> times, Progress& progress = Progress::unwatched());

}  // namespace sombrero
