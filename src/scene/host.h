#pragma once

#include "sombrero/core/scene.h"

namespace sombrero {

/// The fixed point that all else circles, if there is one: the first potential's centre, or the origin of an
/// external field.
inline std::optional<Vec3> host_centre(const Scene& scene) {
  if (scene.potentials.empty()) return scene.external ? std::optional(Vec3(0)) : std::nullopt;
  return scene.potentials[0].position * Vec3(1, 1, scene.dimensions == 3 ? 1 : 0);
}

}  // namespace sombrero
