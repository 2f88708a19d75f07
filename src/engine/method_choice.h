#pragma once

#include <string>

#include "sombrero/core/particles.h"
#include "sombrero/core/progress.h"
#include "sombrero/core/scene.h"

namespace sombrero {

/// Times direct, blur and tree on these particles, and sets the scene's method to the fastest that keeps 99%
/// of the force errors within its tolerance. It also sets theta for tree, and the device if the GPU
/// failed. Direct counts as exact. The scene is unchanged if this throws.
void choose_method(Scene& scene, const Particles& particles, Progress& progress = Progress::unwatched());

/// One sentence for the user, about a scene whose method was `auto` before it was fitted.
std::string describe_choice(const Scene& chosen);

}  // namespace sombrero
