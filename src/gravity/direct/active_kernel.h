#pragma once

#include <span>

#include "numerics/force_setup.h"
#include "sombrero/core/progress.h"

namespace sombrero::cpu {

/// Direct summation on the `active` bodies, in open space. It builds and keeps no data structure, so for a
/// few targets it is faster than any method.
void direct_on_active(const ForceSetup& setup, std::span<const Record> bodies,
                      std::span<const std::uint32_t> active, std::span<Record> forces, Progress& progress);

}  // namespace sombrero::cpu
