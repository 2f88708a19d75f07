#pragma once

#include <span>
#include <string>

#include "numerics/force_setup.h"
#include "sombrero/core/scene.h"

namespace sombrero {

struct DeviceChoice {
  Device device = Device::cpu;
  std::string note;  // for the user, when there was a GPU to consider
};

/// Like resolve_device(), but `automatic` chooses the GPU only if it is faster, and its forces on these
/// bodies agree with the CPU's. The result is cached for the driver, method and size. If the method has no
/// GPU solver, `automatic` takes the CPU and `gpu` throws InputError.
DeviceChoice choose_device(Method method, Device wanted, const ForceSetup& setup,
                           std::span<const Record> bodies);

/// Whether this GPU's driver has ever given wrong forces.
bool is_driver_distrusted();

}  // namespace sombrero
