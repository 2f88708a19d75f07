#pragma once

#include "models/meridian.h"
#include "models/population.h"

namespace sombrero::models {

/// The potential of the populations with G = 1, up to a constant, each under its own force law.
MeridianTable axisymmetric_potential(const MeridianGrid& grid, const std::vector<Population>& populations,
                                     const std::function<ForceLaw(const Population&)>& law_of);

}  // namespace sombrero::models
