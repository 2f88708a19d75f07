#pragma once

#include "compute/array_ops.h"
#include "gravity/force_term.h"
#include "numerics/force_setup.h"
#include "physics/hosts/hosts.h"

namespace sombrero {

/// The hosts as a force term, on the CPU. The free hosts are the last of a request's sources.
class HostForces : public ForceTerm {
 public:
  HostForces(Hosts hosts, const ForceSetup& setup, ArrayOps& arrays);

  void add_to(Array& forces, const ForceRequest& request, Progress& progress) override;

  /// Empty on the CPU, where the caller can sum the arrays as cheaply itself.
  virtual std::optional<EnergySums> sum_energies(const Array& /*positions*/, const Array& /*velocities*/,
                                                 const Array& /*forces*/, double /*time*/) {
    return std::nullopt;
  }

  /// On a GPU, binds the positions and the hosts as they are at this time, for shaders/physics/hosts.glsl.
  virtual void bind_for_shaders(const Array& /*positions*/, double /*time*/) {}

  [[nodiscard]] const Hosts& hosts() const { return hosts_; }
  /// Those of the particles, followed by those of the free hosts. Empty if there are no hosts.
  [[nodiscard]] BodySoftenings softenings() const { return {softenings_}; }

 private:
  void add_to_targets(std::span<const Record> targets, std::span<const Record> free_bodies, double time,
                      BodySoftenings softenings, std::span<Record> sums) const;
  void add_to_sources(std::span<const Record> sources, double time, std::span<Record> sums) const;

  Hosts hosts_;
  std::size_t particles_;
  ArrayOps& arrays_;
  std::vector<Record> active_bodies_, active_sums_;
  std::vector<float> softenings_, active_softenings_;
};

/// The same term for arrays on a GPU. Throws InputError if a host's profile has no formula.
std::unique_ptr<HostForces> make_gpu_host_forces(Hosts hosts, const ForceSetup& setup, ArrayOps& arrays);

}  // namespace sombrero
