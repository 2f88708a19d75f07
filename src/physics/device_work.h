#pragma once

#include "physics/hosts/host_forces.h"

namespace sombrero {

/// The sums of a WorkMeter, for arrays on a GPU. Nothing here waits. All values are in the frame's units.
class DeviceWork {
 public:
  virtual ~DeviceWork() = default;

  /// Adds the work along each row's straight path between two arrays of positions.
  virtual void add_between(const Array& from, const Array& to, double start, double end, double drag) = 0;
  /// Adds the work of the steps that end in the request's substep. It has a set `on_device`.
  virtual void add_active(const ForceRequest& request, double drag) = 0;
  /// Starts to send the two sums back, and clears them. The returned function waits for them.
  virtual std::function<glm::dvec2()> take_sums() = 0;
};

/// `weights` are each row's in the two sums, and one of each pair is zero. The hosts and the arrays must
/// outlive the result.
std::unique_ptr<DeviceWork> make_device_work(HostForces& hosts, ArrayOps& arrays,
                                             std::span<const glm::dvec2> weights, bool periodic);

}  // namespace sombrero
