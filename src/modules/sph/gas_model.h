#pragma once

// Choosing the gas model for some particles, and giving them thermal energies. Values are in the scene's
// units.

#include "sombrero/core/scene.h"
#include "sombrero/core/snapshot.h"

namespace sombrero::gas {

bool has_gas(const Particles& particles);

/// Turns gas.model = auto into adiabatic if any gas has a thermal energy, or the scene gives it one. Returns
/// whether it did.
bool resolve_model(Scene& scene, const Snapshot& start);

/// Throws InputError if gas.model is still auto, and the gas is hot but has no thermal energies. Such a file
/// can be described and converted, but not simulated.
void require_known_energies(const Scene& scene, const Snapshot& start);

/// Gives the scene's thermal energy to flowing gas that has none, and returns a warning if there was any.
/// Throws InputError for gas that cannot flow.
std::optional<std::string> complete_energies(const Scene& scene, Snapshot& start);

/// Throws InputError, naming gas.model, if the condition holds.
void refuse_if(bool condition, const Scene& scene, std::string_view what, std::string_view fix);

}  // namespace sombrero::gas
