#pragma once

#include "compute/array_ops.h"
#include "scene/friction_law.h"
#include "sombrero/core/force_setup.h"
#include "sombrero/core/frame.h"
#include "sombrero/core/rigid_halo.h"

namespace sombrero {

/// The drag of the wake that a satellite would raise, if the mass behind a rigid halo or an analytic
/// potential could move. All is in the frame's units.
class Friction {
 public:
  struct Kick {
    std::uint32_t row;
    Vec3 change;
  };

  /// Rigid halos feel it in both kinds of host, and galaxies without one in rigid halos. With `friction =
  /// true`, so do black holes and heavy bodies, in both.
  Friction(const Scene& scene, const Frame& frame, const ForceSetup& setup, const Identities& particles,
           std::span<const Record> bodies, std::span<const RigidHalo> halos, ArrayOps& arrays);

  /// Whether there is a satellite, and a host for it.
  [[nodiscard]] bool acts() const;
  /// What the velocities gain within `duration`. A row may have several kicks.
  [[nodiscard]] std::vector<Kick> kicks(const Array& positions, const Array& velocities, double time,
                                        double duration) const;
  /// The time within which no satellite's surroundings change much.
  [[nodiscard]] double longest_step(const Array& positions, const Array& velocities, double time) const;

 private:
  struct Host {
    Medium medium;
    double scale;
    Vec3 centre{0};  // of one that is fixed
  };
  struct LiveGalaxy {
    IndexRange rows;
    IndexRange sample;  // in `rows_`
    double weight;      // its mass over the sample's
  };
  struct Passage;

  void add_heavy_bodies(ForceSetup setup, const Identities& particles, std::span<const Record> bodies);
  void add_live_galaxies(const ForceSetup& setup, const Identities& particles, std::span<const Record> bodies,
                         std::span<const RigidHalo> halos);
  [[nodiscard]] std::vector<Passage> passages(std::span<const Record> positions,
                                              std::span<const Record> velocities, double time) const;

  ArrayOps& arrays_;
  std::optional<double> coulomb_logarithm_;
  double softening_;
  std::vector<Host> hosts_;  // the rigid halos, and then the centres of the analytic potentials
  std::size_t halo_count_;
  std::vector<std::uint32_t> rows_;  // the halos, the heavy bodies, and then the live galaxies' samples
  std::vector<double> body_cores_;   // friction on a heavy body is as at this distance, if it is nearer
  std::vector<LiveGalaxy> galaxies_;
};

}  // namespace sombrero
