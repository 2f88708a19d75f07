#pragma once

#include "physics/hosts/hosts.h"

namespace sombrero {
using ExternalPotentials = Hosts;
}  // namespace sombrero
