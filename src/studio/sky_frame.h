#pragma once

#include <algorithm>

#include "engine/run_start.h"
#include "render/camera.h"
#include "sombrero/engine/sky_maps.h"

namespace sombrero::studio {

/// Maps are not smoothed, so they need larger pixels than pictures do.
inline constexpr int kDefaultMapSide = 256;

/// The region of sky that the camera shows in a picture of this size.
inline SkyFrame sky_frame_of(const render::Camera& camera, int width, int height) {
  return {camera.target(), camera.right(), camera.up(), 2 * camera.radius() / height, width, height};
}

/// The same for the scene's view, whose camera may follow a galaxy to where it is now.
inline SkyFrame sky_frame_in_view(const Scene& scene, const Particles& particles, render::Stage stage,
                                  int width, int height) {
  if (scene.view.follow != 0) stage.centre = render::stage_for(scene, particles).centre;
  return sky_frame_of({scene.view, stage, scene.axes()}, width, height);
}

/// The maps of what the scene's view shows. It warns if they are blank.
inline SkyMaps maps_in_view(const Scene& scene, const Particles& particles, const render::Stage& stage,
                            int width, int height, const Say& say) {
  SkyMaps maps = sky_maps(scene, particles, sky_frame_in_view(scene, particles, stage, width, height));
  if (std::ranges::max(maps.surface_density) == 0)
    say("warning",
        "no star with mass is in view, so the brightness is zero; see view.radius and view.show_halo");
  return maps;
}

}  // namespace sombrero::studio
