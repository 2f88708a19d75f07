#pragma once

// Between the optional columns of gas, in the scene's units, and a simulation's GasState.

#include "scene/gas_state.h"
#include "sombrero/core/frame.h"

namespace sombrero::gas {

/// Gives the scene's energy to gas that has none, and returns a warning if there was any. Throws InputError
/// for gas that cannot flow.
std::optional<std::string> complete_energies(const Scene& scene, Particles& particles);

/// With its densities and forces. `particles` has complete energies; the records are by row.
std::shared_ptr<const GasState> state_of(const Scene& scene, const Frame& frame, const Particles& particles,
                                         std::span<const Record> positions,
                                         std::span<const Record> velocities, double time);

/// Sets the gas's u, density and smoothing_length.
void fill_columns(const GasState& gas, const Frame& frame, int dimensions, Particles& particles);

/// Drops those, for the gas. It is what a GasState takes the place of.
void clear_columns(Particles& particles);

}  // namespace sombrero::gas
