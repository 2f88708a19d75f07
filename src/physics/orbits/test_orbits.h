#pragma once

// Integrates the orbits of test particles in hosts, in float64. Each orbit has its own adaptive steps, and
// its result depends neither on the other orbits nor on the number of threads. All values are in the units of
// the Hosts, each of which must have a formula.

#include "particles/test_orbit.h"
#include "physics/hosts/hosts.h"
#include "physics/run_context.h"
#include "scene/test_particles.h"
#include "sombrero/core/progress.h"

namespace sombrero {

class HostPaths;

/// An orbit's steps shrank without end, as they do on the way into an unsoftened point mass.
struct OrbitStalled : NonFiniteState {
  explicit OrbitStalled(std::size_t its_row) : row(its_row) {}
  std::size_t row;
};

/// One end of a step.
struct OrbitKnot {
  Vec3 position, velocity, acceleration;
  double time;
};

/// Some orbits, and the times at which they are wanted. A wanted time is reached by a side step, after which
/// the orbit goes on from where it was. So its own steps, and its path, do not depend on those times.
struct OrbitTask {
  const Hosts& hosts;
  const HostPaths* paths = nullptr;  // of the free hosts, if there are any
  /// Each is left at the end of its last own step, from which a later task continues it exactly.
  std::span<TestOrbit> orbits = {};
  std::span<const double> times = {};  // at least one, in order, before or after each orbit's own time
  /// The results, with all the times of one orbit together.
  std::span<Vec3> positions = {}, velocities = {};
  BodySoftenings softenings = {};
  double tolerance = kOrbitTolerance;
  /// Called for each step on an orbit's way to the last time, in order. Orbits are called from several
  /// threads.
  std::function<void(std::size_t row, const OrbitKnot& start, const OrbitKnot& end)> on_step = {};
};

/// Returns the number of steps that it tried, each of which costs eight forces. Throws OrbitStalled.
std::int64_t integrate_orbits(const OrbitTask& task, Progress& progress = Progress::unwatched());

/// Moves each orbit from its own time to `end`, and returns the same number.
std::int64_t advance_orbits(const Hosts& hosts, const HostPaths* paths, std::span<TestOrbit> orbits,
                            double end, BodySoftenings softenings = {}, double tolerance = kOrbitTolerance,
                            Progress& progress = Progress::unwatched());

}  // namespace sombrero
