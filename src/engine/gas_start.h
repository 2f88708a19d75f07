#pragma once

#include "sombrero/engine/loading.h"

namespace sombrero {

/// Resolves gas.model, completes the thermal energies, and adds notes on what was assumed to the source.
void prepare_gas(Source& source, Snapshot& start);

}  // namespace sombrero
