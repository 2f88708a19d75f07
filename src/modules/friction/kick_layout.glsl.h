#pragma once

#include <cstdint>
#include <glm/vec4.hpp>

#include "compute/gl/array_layout.glsl.h"

namespace sombrero::gpu {

enum FrictionImage { kFrictionWorkImage = kSecondOwnImage, kGalaxyRowsImage };
enum FrictionBuffer { kBodyKicksBuffer = kFirstBufferAfterParts };

/// A change in one row's velocity.
struct BodyKick {
  glm::vec4 change;
  std::uint32_t row;
  int sphere;  // if not negative, the change is for each unit of mass that this sphere's kick reached
  glm::uvec2 padding;
};

}  // namespace sombrero::gpu
