#pragma once

// Interactive changes to a running scene. Existing particles keep their indices, and new ones are appended.

#include "sombrero/engine/simulation.h"

namespace sombrero {

/// An object to add to the scene, in scene units.
struct Projectile {
  enum class Kind { mass, galaxy };
  Kind kind = Kind::mass;
  double mass = 0;
  double radius = 1;  // of a galaxy
  Vec3 position{0};
  Vec3 velocity{0};
};

/// A mass is one black hole; a galaxy has a disc and a bulge in equilibrium. If there is not enough memory,
/// throws InputError and leaves the simulation unchanged.
void throw_in(Simulation& simulation, const Projectile& projectile,
              Progress& progress = Progress::unwatched());

/// Dark matter that was removed, with the data needed to restore it.
struct RemovedDarkMatter {
  std::vector<std::pair<std::size_t, double>> masses;  // of live halos' particles, which become massless
  std::vector<RigidHalo> halos;
  double time = 0;
};
RemovedDarkMatter remove_dark_matter(Snapshot& snapshot);
/// Rigid halos are moved as if they had coasted at constant velocity since their removal.
void restore_dark_matter(Snapshot& snapshot, const Scene& scene, const RemovedDarkMatter& removed);

/// A softened point mass that attracts or repels.
struct Attractor {
  Vec3 position{0};
  double radius = 1;
  double speed = 0;  // of a circular orbit at that radius
  bool repels = false;
  bool operator==(const Attractor&) const = default;
};
/// Kicks every particle with the attractor's acceleration, applied for `duration`.
void attract(Simulation& simulation, const Attractor& attractor, double duration);

}  // namespace sombrero
