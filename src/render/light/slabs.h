#pragma once

#include <glm/mat4x4.hpp>
#include <span>
#include <vector>

#include "sombrero/core/vectors.h"

namespace sombrero::render {

/// A range of clip space's w.
struct Slab {
  float nearest = 0.02F;  // nothing nearer to the eye is drawn
  float farthest = 1e30F;
};

/// Splits the view into at most kMaxSlabs slabs, from back to front, wherever `positions` form clumps that
/// occlude each other.
std::vector<Slab> slabs_of(std::span<const Vec3> positions, const glm::dmat4& to_clip);

}  // namespace sombrero::render
