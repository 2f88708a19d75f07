#pragma once

#include "gravity/force_sum.h"

namespace sombrero {

/// Whether there is a hardware GPU with memory for these particles, and there are enough of them to be worth
/// uploading.
bool is_gpu_worth_trying(std::size_t particles);

/// Chooses cpu or gpu without timing them. `automatic` takes a GPU that is worth trying and has never given
/// wrong forces.
Device resolve_device(Device wanted, std::size_t particles);

/// Whether the method has a solver for that device. Always true for `automatic`.
bool runs_on(Method method, Device device);
/// Throws InputError unless runs_on() is true.
void require_runs_on(Method method, Device device);

/// A ForceSum of self-gravity only. A method without a GPU solver runs on the CPU, whatever `device` says.
/// Method::automatic throws InputError.
ForceSum gravity_alone(Method method, Device device, const ForceSetup& setup);

/// The CPU's thread count and instruction set, or the graphics card's name.
std::string describe_device(Device device);

}  // namespace sombrero
