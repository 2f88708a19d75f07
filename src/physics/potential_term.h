#pragma once

#include "physics/external_potentials.h"
#include "physics/hosts/host_forces.h"

namespace sombrero {
using PotentialTerm = HostForces;
}  // namespace sombrero
