#pragma once

#include <glm/mat3x3.hpp>

#include "sombrero/core/scene.h"

namespace sombrero::models {

/// Transforms a galaxy from its own frame to the scene's.
struct Placement {
  Vec3 position;
  Vec3 velocity;
  glm::dmat3 orientation;  // a mirror image when it is retrograde
};

glm::dmat3 orientation_of(const Galaxy& galaxy, int dimensions);

/// One for each galaxy, with the first two on the scene's Kepler orbit if it has one.
std::vector<Placement> place_galaxies(const Scene& scene);

}  // namespace sombrero::models
