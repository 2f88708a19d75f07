#pragma once

#include "engine/simulation_access.h"

namespace sombrero {

/// The free hosts with their present positions and velocities. A GPU sends only their rows.
std::vector<RigidHalo> present_free_hosts(Simulation& simulation);

}  // namespace sombrero
