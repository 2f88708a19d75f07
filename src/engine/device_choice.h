#pragma once

#include <span>
#include <string>

#include "sombrero/core/force_setup.h"
#include "sombrero/core/scene.h"

namespace sombrero {

struct DeviceChoice {
  Device device = Device::cpu;
  std::string note;  // for the user, when there was a GPU to consider
};

/// As resolve_device(), but where `automatic` could take the GPU it does so only if its forces on these
/// bodies agree with the CPU's, and it is faster. The result is remembered for the driver, method and size.
DeviceChoice choose_device(Method method, Device wanted, const ForceSetup& setup,
                           std::span<const Record> bodies);

/// Whether this GPU's driver has once given wrong forces.
bool is_driver_distrusted();

}  // namespace sombrero
