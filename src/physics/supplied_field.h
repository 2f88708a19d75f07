#pragma once

#include "physics/external_potentials.h"

namespace sombrero {

/// The scene's ExternalField, if it has one.
void add_supplied_field(const PotentialInput& input, ExternalPotentials& potentials);

}  // namespace sombrero
