#pragma once

#include "compute/array_ops.h"
#include "numerics/force_setup.h"
#include "physics/hosts/hosts.h"
#include "scene/friction_law.h"

namespace sombrero {

/// Dynamical friction: the drag of the wake that a satellite would raise if its host were made of particles.
/// All values are in the frame's units.
class Friction {
 public:
  struct Kick {
    std::uint32_t row;
    Vec3 change;
  };

  /// Free hosts feel friction in every other host, and galaxies without a rigid halo feel it in free hosts.
  /// With `friction = true`, black holes and heavy bodies also feel it, in every host.
  Friction(const Scene& scene, const Frame& frame, const ForceSetup& setup, const Particles& particles,
           std::span<const Record> bodies, std::span<const RigidHalo> halos, ArrayOps& arrays);

  /// Whether there is a satellite, and a host for it.
  [[nodiscard]] bool acts() const;
  /// The changes of velocity within `duration`. A row may have several kicks.
  [[nodiscard]] std::vector<Kick> kicks(const Array& positions, const Array& velocities, double time,
                                        double duration) const;
  /// The time within which no satellite's surroundings change much.
  [[nodiscard]] double longest_step(const Array& positions, const Array& velocities, double time) const;

 private:
  /// The matter of one free host, or of all the fixed hosts that share a centre.
  struct HostMedium {
    Medium medium;
    double size;  // 0 if it is fixed
    Vec3 centre;  // only used if it is fixed
  };
  struct LiveGalaxy {
    std::vector<std::uint32_t> rows;
    IndexRange sample;  // in `rows_`
    double weight;      // its mass divided by the sample's
  };
  struct Passage;

  void add_media(const Hosts& hosts, std::size_t first_row);
  void add_heavy_bodies(ForceSetup setup, const Particles& particles, std::span<const Record> bodies);
  void add_live_galaxies(const ForceSetup& setup, const Particles& particles, std::span<const Record> bodies,
                         const Hosts& hosts);
  [[nodiscard]] std::vector<Passage> passages(std::span<const Record> positions,
                                              std::span<const Record> velocities, double time) const;

  ArrayOps& arrays_;
  std::optional<double> coulomb_logarithm_;
  double softening_;
  std::vector<HostMedium> media_;  // the free ones come first
  std::size_t free_count_ = 0;
  std::vector<std::uint32_t> rows_;  // the free hosts, the heavy bodies, and then the live galaxies' samples
  std::vector<double>
      body_cores_;  // a heavy body nearer to a centre than this is treated as at this distance
  std::vector<LiveGalaxy> galaxies_;
};

}  // namespace sombrero
