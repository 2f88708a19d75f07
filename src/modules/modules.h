#pragma once

#include "physics/module.h"

namespace sombrero {

/// The modules that the scene turns on, in the order of their table. The store must be in main memory.
Modules make_modules(const RunContext& context, const Store& state);

}  // namespace sombrero
