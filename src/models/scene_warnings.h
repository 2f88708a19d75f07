#pragma once

#include <string>
#include <vector>

#include "sombrero/core/scene.h"

namespace sombrero::models {

/// Warnings about where the generated model differs from what the scene asks for, each with its keys and a
/// remedy. generate() must already have accepted the scene.
std::vector<std::string> warnings_about(const Scene& scene);

/// States the number of stars in each cluster whose mass has decided it.
std::vector<std::string> notes_about_stars(const Scene& scene, const Particles& particles);

}  // namespace sombrero::models
