#pragma once

#include "render/all_sky/shell_pyramid.h"
#include "render/light/dust.h"

namespace sombrero::render {

/// Draws the view from the Sun. Light and dust are mapped in shells of distance, and each shell's dust dims
/// the shells behind it. Stars that are near enough to be seen singly are drawn on top.
class AllSky {
 public:
  AllSky();

  /// Fills `base_layer` with the smooth light, and sets up draw_stars(). `picture` is the size in pixels of
  /// the whole picture, and `dust` supplies each galaxy's size of grain.
  void draw_base_layer(const Subject& subject, const View& view, const Vertices& vertices, Dust& dust,
                       glm::ivec2 picture, const Target& base_layer);
  /// Draws the trails and single stars on the current target. The arguments are those of crop.glsl.
  void draw_stars(const Vertices& vertices, glm::vec2 crop_scale, glm::vec2 crop_shift);

 private:
  void set_geometry(const Subject& subject, const SkyLens& lens, int columns);

  gl::Program light_, dust_, develop_, stars_, trails_;
  ShellPyramid light_maps_, dust_maps_;
  Target clouds_;
  bool as_dots_ = false;
};

}  // namespace sombrero::render
