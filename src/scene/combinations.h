#pragma once

#include "sombrero/core/scene.h"

namespace sombrero {

/// Throws InputError, naming the keys, for physics whose settings are each in range but do not go together.
void require_compatible(const Scene& scene, bool has_rigid_halos);

/// The scene's device, or the CPU where its physics runs nowhere else.
inline Device allowed_device(const Scene& scene) {
  // Unsoftened bodies need individual steps in float64.
  const bool prefers_cpu =
      scene.device == Device::automatic && scene.stepping == Stepping::individual && scene.softening == 0;
  return prefers_cpu || scene.integrator == Integrator::hermite || scene.external || scene.gas.flows()
             ? Device::cpu
             : scene.device;
}

/// Whether the scene's other settings are compatible with that integrator.
bool allows_hermite(const Scene& scene, bool has_rigid_halos);

}  // namespace sombrero
