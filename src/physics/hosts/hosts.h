#pragma once

#include "physics/hosts/host.h"
#include "sombrero/core/rigid_halo.h"

namespace sombrero {

/// All the hosts of a scene, in the frame's units, which by default are the scene's.
///
/// Where a function takes `free_bodies`, those are the free hosts' records from a simulation's positions. If
/// there are none, the free hosts are where they started.
class Hosts {
 public:
  /// The rigid halos are free. The uniform field, the analytic potentials and the external field are fixed.
  Hosts(const Scene& scene, std::span<const RigidHalo> halos, const Frame& frame = Frame(),
        double least_core = 0);
  /// `period` is 0 in open space. `least_core` is the one that the profiles were made with.
  explicit Hosts(std::vector<Host> hosts, double period = 0, double least_core = 0);

  /// The free hosts come first, in the order in which they follow the particles in the arrays.
  [[nodiscard]] std::span<const Host> all() const { return hosts_; }
  [[nodiscard]] std::span<const Host> free_hosts() const { return all().first(free_count_); }
  [[nodiscard]] bool empty() const { return hosts_.empty(); }
  [[nodiscard]] Placement placement(std::size_t host, double time,
                                    std::span<const Record> free_bodies = {}) const {
    return {host < free_bodies.size() ? Vec3(free_bodies[host]) : hosts_[host].centre, time,
            host < free_count_, period_};
  }

  /// The acceleration, and in w the potential, for a body with that softening.
  [[nodiscard]] glm::dvec4 at(const Vec3& position, double time, double softening = 0) const;
  /// The same for many bodies. An external field is only called from this thread.
  [[nodiscard]] std::vector<glm::dvec4> at_each(std::span<const Vec3> positions, double time,
                                                BodySoftenings softenings = {},
                                                std::span<const Record> free_bodies = {}) const;
  /// How much the potential at each position grows between two nearby times, while the centres stay still.
  [[nodiscard]] std::vector<double> changes_at(std::span<const Vec3> positions, double from, double to,
                                               BodySoftenings softenings = {},
                                               std::span<const Record> free_bodies = {}) const;
  /// The longest step that cannot jump over the density cusp of a fixed host. The force gives no warning of a
  /// cusp, since it may stay constant up to the centre and then reverse.
  [[nodiscard]] double step_near_cusps(const Vec3& position, const Vec3& velocity, double softening) const;
  [[nodiscard]] std::span<const Vec3> cusps() const { return cusps_; }
  [[nodiscard]] double least_core() const { return least_core_; }
  /// The potential energy of the free hosts, in the fixed hosts' fields and in each other's.
  [[nodiscard]] double energy_of_free_hosts(double time) const;

 private:
  std::vector<Host> hosts_;
  std::size_t free_count_;
  std::vector<Vec3> cusps_;
  double period_;
  double least_core_;
};

/// The radius, in a run's frame, over which a density cusp is softened for bodies with less softening than
/// that. A body that rests on a cusp and is then perturbed would oscillate infinitely fast, and so would one
/// that friction has brought there. Other bodies only pass through.
inline double least_core_for(bool can_be_pushed) { return can_be_pushed ? 1e-3 : 1e-6; }

}  // namespace sombrero
