#pragma once

#include "sombrero/core/backend.h"
#include "sombrero/core/frame.h"

namespace sombrero {

/// cpu or gpu. `automatic` takes the GPU only if it is a real one, and has room.
Device resolve_device(Device wanted, std::size_t particles);

/// Whether the method has a solver for that device. Each has one for `automatic`.
bool runs_on(Method method, Device device);
/// Throws InputError if it has none.
void require_runs_on(Method method, Device device);

/// cpu or gpu, for one method. If it has no GPU solver, `automatic` takes the CPU and `gpu` throws
/// InputError.
Device resolve_device(Method method, Device wanted, std::size_t particles);

/// The scene as solvers see it. `bodies` are the particles' position records in this frame.
ForceSetup make_force_setup(const Scene& scene, const Frame& frame, const Identities& identities,
                            std::span<const Record> bodies);

/// A method without a GPU solver runs on the CPU, whatever `device` says. Method::automatic throws
/// InputError.
std::unique_ptr<Backend> make_backend(Method method, Device device, const ForceSetup& setup,
                                      const Externals& externals = {});

/// The processor's threads and instructions, or the graphics card's name.
std::string describe_device(Device device);

}  // namespace sombrero
