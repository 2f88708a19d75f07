#pragma once

#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

/// Each particle's age in Myr. It follows from `birth_time` if the particle has one. Otherwise it is typical
/// of the particle's component and, in a disc, of its initial radius.
std::vector<float> star_ages(Simulation& simulation);
/// Updates the ages of the particles that have a `birth_time` to the current time.
void age_born_stars(const Simulation& simulation, std::vector<float>& ages);

/// The star formation rates for render::Subject::birth_rates.
std::vector<float> birth_rates(const Simulation& simulation);

}  // namespace sombrero::studio
