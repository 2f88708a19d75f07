#pragma once

#include "sombrero/engine/simulation.h"

namespace sombrero::studio {

/// An age for each particle, in Myr: from its `birth_time` if it has one, else as is usual for its component
/// and, in a disc, for where it started.
std::vector<float> star_ages(Simulation& simulation);
/// Brings those that have a `birth_time` up to the present.
void age_born_stars(const Simulation& simulation, std::vector<float>& ages);

/// As in render::Subject.
std::vector<float> birth_rates(const Simulation& simulation);

}  // namespace sombrero::studio
