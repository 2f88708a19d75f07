#pragma once

#include "sombrero/engine/loading.h"

namespace sombrero {

/// A reader says so before it can know of the scene's gas.model.
void drop_note_on_collisionless_gas(Source& source);

/// If the source's gas is to flow, completes its energies, and warns of any that were missing.
void prepare_gas(Source& source, Snapshot& start);

}  // namespace sombrero
