#pragma once

#include "modules/friction/bound_core.h"
#include "numerics/force_setup.h"
#include "physics/hosts/host_media.h"

namespace sombrero {

/// Dynamical friction: the drag of the wake that a satellite would raise if its host were made of particles.
/// All values are in the frame's units.
class Friction {
 public:
  /// The mass of a live galaxy is left to its BoundCore.
  struct Motion {
    Vec3 position, velocity;
    double mass = 0;
  };
  /// What friction depends on, at one time.
  struct Survey {
    double time = 0;
    std::vector<Motion> motions;   // of the free hosts, the heavy bodies, and then the live galaxies' cores
    std::vector<BoundCore> cores;  // of the live galaxies
  };
  /// A change in the velocity of one row, or of those of a live galaxy that lie within a sphere.
  struct Kick {
    Vec3 change;
    std::uint32_t row = 0;
    double mass = 0;  // of that row
    std::optional<std::size_t> galaxy = {};
    Vec3 centre{0};
    double radius = 0;
    /// The free host that takes the opposite momentum, and its mass.
    std::optional<std::uint32_t> host_row = {};
    double host_mass = 0;
  };

  /// Free hosts, and galaxies without a rigid halo, feel friction in every other host. With `friction =
  /// true`, so do black holes and heavy bodies.
  Friction(const Scene& scene, const Frame& frame, const ForceSetup& setup, const Particles& particles,
           std::span<const Record> bodies, std::span<const RigidHalo> halos);

  /// Whether there is a satellite, and a host for it.
  [[nodiscard]] bool acts() const;
  [[nodiscard]] std::size_t free_host_count() const { return free_count_; }
  [[nodiscard]] std::size_t galaxy_count() const { return galaxies_.size(); }
  [[nodiscard]] std::span<const std::uint32_t> rows_of_galaxy(std::size_t k) const {
    return galaxies_[k].rows;
  }

  /// survey() takes the records of these rows.
  [[nodiscard]] std::span<const std::uint32_t> surveyed_rows() const { return rows_; }
  [[nodiscard]] Survey survey(std::span<const Record> positions, std::span<const Record> velocities,
                              double time) const;
  /// The changes of velocity within `duration`, which it also gives to the survey. A row may have several.
  [[nodiscard]] std::vector<Kick> kick(Survey& now, double duration) const;
  /// The time within which no satellite's surroundings change much.
  [[nodiscard]] double longest_step(const Survey& now) const;
  /// The largest deceleration of a satellite relative to its host, divided by its speed.
  [[nodiscard]] double fastest_rate(const Survey& now) const;

 private:
  struct LiveGalaxy {
    std::vector<std::uint32_t> rows;
    IndexRange sample;  // in `rows_`
    double weight;      // its mass divided by the sample's
  };
  struct Passage;

  void add_heavy_bodies(ForceSetup setup, const Particles& particles, std::span<const Record> bodies);
  void add_live_galaxies(const Scene& scene, const ForceSetup& setup, const Particles& particles,
                         std::span<const Record> bodies, const Hosts& hosts);
  [[nodiscard]] std::vector<Passage> passages(const Survey& now) const;

  double softening_;
  HostMedia media_;
  std::size_t free_count_ = 0;
  std::vector<std::uint32_t> rows_;  // the free hosts, the heavy bodies, and then the live galaxies' samples
  std::vector<double>
      body_cores_;  // a heavy body nearer to a centre than this is treated as at this distance
  std::vector<LiveGalaxy> galaxies_;
};

}  // namespace sombrero
