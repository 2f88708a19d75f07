#pragma once

#include "sombrero/core/scene.h"

namespace sombrero {

/// Whether the scene is a preset whose dt is unchanged, but whose physics has been edited. The dt was chosen
/// for the old physics, and may now be too long. A preset is identified by its description.
bool has_outdated_preset_step(const Scene& scene);

}  // namespace sombrero
