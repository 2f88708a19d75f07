#pragma once

// Where a scene's potentials are, and how they move. All values are in the scene's units.

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero {

/// The centre and the velocity that a potential has at its epoch. A multipole's centre includes its file's.
HostMotion stated_motion(const Scene& scene, const AnalyticPotential& potential);

/// The point that all else circles, if there is one: the first potential's stated centre, or the origin of an
/// external field.
std::optional<Vec3> host_centre(const Scene& scene);

/// The rigid halos come first among the free hosts.
inline bool has_rigid_halo(std::span<const RigidHalo> halos) {
  return !halos.empty() && !halos[0].is_potential();
}

/// The entry among the free hosts of a body of recoiling potentials. attach_hosts() gives it its scale.
inline RigidHalo recoiling_body(const HostMotion& stated, const HostMotion& now, double inertia) {
  return {now.position, now.velocity, inertia, 0, RigidHalo::kNoGalaxy, {}, stated};
}

/// The index in `halos` of the body that a potential recoils with, if it has one.
std::optional<std::size_t> body_of(const Scene& scene, const AnalyticPotential& potential,
                                   std::span<const RigidHalo> halos);

/// Where a potential is at a time. `halos` are the free hosts then. Without a body there, it moves uniformly.
HostMotion host_motion(const Scene& scene, const AnalyticPotential& potential,
                       std::span<const RigidHalo> halos, double time);
/// The same for each of the scene's potentials.
std::vector<HostMotion> host_motions(const Scene& scene, std::span<const RigidHalo> halos, double time);

/// The potentials that start with a galaxy's position and velocity, and in whose field it is built.
std::vector<AnalyticPotential> potentials_of(const Galaxy& galaxy, const Scene& scene);

/// Whether a potential turns, grows or moves on a given path, and so does work.
bool has_changing_potential(const Scene& scene);

/// Restates its times for a clock that reads `shift` more, so that it goes on as it would have.
void shift_clock(AnalyticPotential& potential, double shift, UnitSystem units);
/// Sets the time of a snapshot. Its stars keep their ages, and a solver starts afresh from it.
void set_clock(Snapshot& snapshot, double time);

}  // namespace sombrero
