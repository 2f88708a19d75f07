#pragma once

#include "sombrero/core/backend.h"
#include "sombrero/core/frame.h"

namespace sombrero {

/// Whether there is a real GPU with room for these particles, and they are enough to be worth sending.
bool is_gpu_worth_trying(std::size_t particles);

/// cpu or gpu, without timing them: `automatic` takes a GPU that is worth trying and has not been found
/// wrong.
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

/// A logarithmic potential is zero at one unit of length, and the frame's unit is not the scene's. This is
/// what each unit of the others' mass then adds to a particle's potential, in scene units.
double potential_shift(const Scene& scene, const Frame& frame);

/// A method without a GPU solver runs on the CPU, whatever `device` says. Method::automatic throws
/// InputError.
std::unique_ptr<Backend> make_backend(Method method, Device device, const ForceSetup& setup,
                                      const Externals& externals = {});

/// The processor's threads and instructions, or the graphics card's name.
std::string describe_device(Device device);

}  // namespace sombrero
