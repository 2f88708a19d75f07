#pragma once

#include <string>
#include <vector>

#include "sombrero/core/scene.h"

namespace sombrero::models {

/// Warnings about where the generated model differs from what the scene asks for, each with its keys and a
/// remedy. generate() must already have accepted the scene.
std::vector<std::string> warnings_about(const Scene& scene);

}  // namespace sombrero::models
