#pragma once

#include "render/camera.h"
#include "sombrero/engine/sky_maps.h"

namespace sombrero::studio {

/// Maps are not smoothed, so they need larger pixels than pictures do.
inline constexpr int kDefaultMapSide = 256;

/// The region of sky that the camera shows in a picture of this size.
inline SkyFrame sky_frame_of(const render::Camera& camera, int width, int height) {
  return {camera.target(), camera.right(), camera.up(), 2 * camera.radius() / height, width, height};
}

}  // namespace sombrero::studio
