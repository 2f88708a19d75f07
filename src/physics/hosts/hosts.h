#pragma once

#include "physics/hosts/host.h"
#include "sombrero/core/rigid_halo.h"

namespace sombrero {

/// All the hosts of a scene, in the frame's units, which by default are the scene's. A velocity is then in
/// lengths per unit of the scene's time.
///
/// Where a function takes `free_bodies`, those are the free hosts' records from a simulation's positions. If
/// there are none, the free hosts are where they started.
class Hosts {
 public:
  /// Each of `halos` is a free host: a rigid halo, or a body of recoiling potentials. The other potentials
  /// move uniformly or stay still, as do the uniform field and the external field.
  Hosts(const Scene& scene, std::span<const RigidHalo> halos, const Frame& frame = Frame(),
        double least_core = 0);
  /// `period` is 0 in open space. `least_core` is the one that the profiles were made with.
  explicit Hosts(std::vector<Host> hosts, double period = 0, double least_core = 0);

  /// The free hosts come first, in the order in which they follow the particles in the arrays.
  [[nodiscard]] std::span<const Host> all() const { return hosts_; }
  [[nodiscard]] std::span<const Host> free_hosts() const { return all().first(free_count_); }
  [[nodiscard]] bool empty() const { return hosts_.empty(); }
  /// Whether a formula turns or grows, or a host that is not free moves.
  [[nodiscard]] bool depends_on_time() const;
  [[nodiscard]] Placement placement(std::size_t index, double time,
                                    std::span<const Record> free_bodies = {}) const {
    const Host& host = hosts_[index];
    if (!host.body) return {host.centre + host.velocity * time, time, false, period_, host.velocity};
    return {*host.body < free_bodies.size() ? Vec3(free_bodies[*host.body]) : host.centre, time, true,
            period_};
  }

  /// The acceleration, and in w the potential, for a body with that softening.
  [[nodiscard]] glm::dvec4 at(const Vec3& position, double time, double softening = 0) const;
  /// The same for many bodies. An external field is only called from this thread.
  [[nodiscard]] std::vector<glm::dvec4> at_each(std::span<const Vec3> positions, double time,
                                                BodySoftenings softenings = {},
                                                std::span<const Record> free_bodies = {}) const;
  /// How much the potential at each position grows between two nearby times, while the free hosts stay still.
  /// If the positions are those of a free host, `of_free_host` names it, and only its shares count.
  [[nodiscard]] std::vector<double> changes_at(std::span<const Vec3> positions, double from, double to,
                                               BodySoftenings softenings = {},
                                               std::span<const Record> free_bodies = {},
                                               std::optional<std::size_t> of_free_host = {}) const;
  /// The longest step that cannot jump over the density cusp of a host. The force gives no warning of a
  /// cusp, since it may stay constant up to the centre and then reverse. Free hosts count if `free` has
  /// their present motions.
  [[nodiscard]] double step_near_cusps(const Vec3& position, const Vec3& velocity, double softening,
                                       double time = 0, std::span<const HostMotion> free = {}) const;
  /// The indices of the hosts that have one.
  [[nodiscard]] std::span<const std::size_t> cusps() const { return cusps_; }
  [[nodiscard]] double least_core() const { return least_core_; }

  /// The weight with which a host's field acts on a free host. It is 0 for that free host's own fields.
  [[nodiscard]] double share_on_free_host(std::size_t source, std::size_t body) const;
  /// The potential energy of the free hosts, in the other hosts' fields and in each other's.
  [[nodiscard]] double energy_of_free_hosts(double time) const;
  /// The accelerations that the hosts give to the free hosts, when those have these motions.
  [[nodiscard]] std::vector<Vec3> accelerations_of_free_hosts(std::span<const HostMotion> free,
                                                              double time) const;

 private:
  std::vector<Host> hosts_;
  std::size_t free_count_;
  std::vector<std::size_t> cusps_;
  double period_;
  double least_core_;
};

/// The radius, in a run's frame, over which a density cusp is softened for bodies with less softening than
/// that. A body that rests on a cusp and is then perturbed would oscillate infinitely fast, and so would one
/// that friction has brought there. Other bodies only pass through.
inline double least_core_for(bool can_be_pushed) { return can_be_pushed ? 1e-3 : 1e-6; }

}  // namespace sombrero
