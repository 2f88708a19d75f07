#pragma once

#include "physics/module.h"

namespace sombrero::gas::device {

/// On a GPU, one module does the work of sph, cooling, supernovae, star_formation and ageing, which share the
/// gas's arrays and tree there. It takes the CPU's modules, of which sph is the first, to start a run and to
/// give the warnings.
std::unique_ptr<Module> make_module(const RunContext& context, Modules on_cpu);

}  // namespace sombrero::gas::device
