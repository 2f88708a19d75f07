#pragma once

#include "sombrero/core/scene.h"

namespace sombrero {

/// Throws InputError, naming the keys, if settings that are each in range are incompatible with each other.
void require_compatible(const Scene& scene, bool has_rigid_halos);

/// The scene's device, or the CPU if its physics runs only there.
Device allowed_device(const Scene& scene, bool has_free_hosts = false);

/// Whether the scene's other settings are compatible with that integrator.
bool allows_integrator(const Scene& scene, Integrator integrator, bool has_rigid_halos);

}  // namespace sombrero
