#pragma once

// Checks a time step against a simulation's actual forces.

#include "sombrero/engine/simulation.h"

namespace sombrero {

/// The time in which the largest acceleration moves a particle from rest by half a softening length. Infinite
/// if there is no softening, or no force.
double longest_step(Simulation& simulation, Progress& progress);

/// A step that was fitted to a sample can miss a close pair, or a black hole's neighbour. If the step is near
/// or above longest_step(), this refits it to the largest acceleration of any particle.
void shorten_fitted_step(Simulation& simulation, Progress& progress);

}  // namespace sombrero
