#pragma once

#include "sombrero/core/backend.h"
#include "sombrero/gpu/solver.h"

namespace sombrero::gpu {

/// Opens a headless context if this thread has none. Throws InputError, naming the limit, when the device
/// cannot hold this many records.
void require_room_for(std::size_t records);

std::unique_ptr<Backend> make_backend(const ForceSetup& setup, const Externals& externals,
                                      std::unique_ptr<Solver> solver);

}  // namespace sombrero::gpu
