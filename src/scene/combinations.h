#pragma once

#include "sombrero/core/scene.h"

namespace sombrero {

/// Throws InputError, naming the keys, for physics whose settings are each in range but do not go together.
void require_compatible(const Scene& scene, bool has_rigid_halos);

/// The scene's device, or the CPU where its physics runs nowhere else.
inline Device allowed_device(const Scene& scene) {
  return scene.integrator == Integrator::hermite || scene.external || scene.gas.flows() ? Device::cpu
                                                                                        : scene.device;
}

}  // namespace sombrero
