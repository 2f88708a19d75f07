#pragma once

#include "sombrero/core/backend.h"
#include "sombrero/core/frame.h"

namespace sombrero {

/// cpu or gpu. `automatic` takes the GPU only if it is a real one, and has room.
Device resolve_device(Device wanted, std::size_t particles);

/// The scene as solvers see it. `bodies` are the particles' position records in this frame.
ForceSetup make_force_setup(const Scene& scene, const Frame& frame, const Identities& identities,
                            std::span<const Record> bodies);

std::unique_ptr<Backend> make_backend(Method method, Device device, const ForceSetup& setup,
                                      const Externals& externals = {});

/// The processor's threads and instructions, or the graphics card's name.
std::string describe_device(Device device);

}  // namespace sombrero
