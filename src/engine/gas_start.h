#pragma once

#include "sombrero/engine/loading.h"

namespace sombrero {

/// Makes gas.model = auto adiabatic if any of this gas has a thermal energy, or the scene gives it one.
/// Returns whether it did.
bool settle_gas_model(Scene& scene, const Snapshot& start);

/// Throws InputError if gas.model is still auto, and the gas is hot but its thermal energies cannot be found.
/// Such a file can be described and converted, but not simulated.
void require_known_energies(const Scene& scene, const Snapshot& start);

/// Settles the model, completes the energies of gas that flows, and tells the source what was assumed.
void prepare_gas(Source& source, Snapshot& start);

}  // namespace sombrero
