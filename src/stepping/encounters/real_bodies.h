#pragma once

// Between a run's store and the bodies whose encounters are followed.

#include "particles/store.h"
#include "physics/run_context.h"
#include "stepping/encounters/encounter_body.h"

namespace sombrero::encounters {

Rules rules_of(const RunContext& context, const Store& state, double default_accuracy);

/// The particles in these rows. The store must have float64 positions.
std::vector<EncounterBody> read_bodies(const RunContext& context, const Store& state,
                                       std::span<const std::uint32_t> rows);

/// Sets the bodies' positions and velocities. One that has been absorbed takes those of the body that has its
/// mass. The bodies are in the order of their rows.
void write_motion(std::span<const EncounterBody> bodies, std::span<Vec3> positions,
                  std::span<Vec3> velocities);

/// Adds the work, and gives the bodies that have grown their masses and radii. Returns the rows of the bodies
/// that they absorbed, in order.
std::vector<std::uint32_t> write_mergers(const RunContext& context, std::span<const EncounterBody> bodies,
                                         double work, Store& state);

}  // namespace sombrero::encounters
