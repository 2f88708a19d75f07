#pragma once

// A scene reduced to what decides the orbits of its parts. All values are in the scene's units.

#include <set>

#include "scene/sun_frame.h"
#include "sombrero/core/progress.h"

namespace sombrero {

/// A galaxy that its own gravity binds becomes a rigid sphere, and one at rest on a potential's centre moves
/// with that potential. Every other particle stays a body of its own.
class RigidModel {
 public:
  /// The motions of the satellites, then of the recoiling potentials, and then of the single bodies.
  using State = std::vector<PhasePoint>;

  struct Part {
    std::size_t galaxy = 0;
    std::vector<std::size_t> rows = {};  // of its particles that have mass
    std::optional<RigidHalo> halo = {};
    PhasePoint centre = {};
    double particle_mass = 0;
    double radius = 0;          // the median distance of its particles from the centre
    double speed = 0;           // and their root-mean-square speed about it
    std::size_t potential = 0;  // on whose centre it rests, if it is not a satellite
  };

  /// `is_generated` means that the snapshot's first galaxies are the scene's, where its keys put them.
  RigidModel(const Scene& scene, const Snapshot& today, bool is_generated);

  /// Today's.
  [[nodiscard]] const State& goal() const { return goal_; }
  [[nodiscard]] std::span<const Part> satellites() const { return satellites_; }
  [[nodiscard]] std::span<const Part> central_galaxies() const { return central_galaxies_; }
  [[nodiscard]] const Particles& single_bodies() const { return model_.particles; }

  /// Integrates from one time to another, in either direction, with friction.
  [[nodiscard]] State evolve(const State& state, double from, double to, Progress& progress) const;

  // The snapshots below have today's halos and single bodies, but may have other particles in the galaxies.

  /// Shifts each part from today's place to its place in that state.
  void shift(Snapshot& today, const State& state, double time) const;
  /// Appends the recoiling potentials and the single bodies to the satellites' motions.
  [[nodiscard]] State state_of(const Snapshot& snapshot, State satellites) const;

 private:
  void add_mass_of(const Part& part);
  [[nodiscard]] bool is_single(std::size_t galaxy) const { return !rigid_galaxies_.contains(galaxy); }
  /// Sets the recoiling potentials, the single bodies and the clock.
  void set_others(Snapshot& snapshot, const State& state, double time) const;

  Scene scene_;
  Snapshot model_;  // its halos are the satellites' spheres, and then the recoiling potentials
  std::vector<Part> satellites_, central_galaxies_;
  std::set<std::size_t> rigid_galaxies_;
  State goal_;
};

/// The scene's gravity and friction alone, on the CPU, for particles that come from elsewhere.
Scene gravity_of(const Scene& scene);

}  // namespace sombrero
