#include "compute/gl/context.h"
#include "physics/device_work.h"
#include "physics/hosts/host_forces.h"

namespace sombrero {

// NOLINTNEXTLINE(performance-unnecessary-value-param): as declared
std::unique_ptr<HostForces> make_gpu_host_forces(Hosts, const ForceSetup&, ArrayOps&) {
  gl::require_device();
  return nullptr;
}

std::unique_ptr<DeviceWork> make_device_work(HostForces&, ArrayOps&, std::span<const glm::dvec2>, bool) {
  gl::require_device();
  return nullptr;
}

}  // namespace sombrero
