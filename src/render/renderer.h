#pragma once

#include "render/all_sky/all_sky.h"
#include "render/light/dust.h"
#include "render/light/light_pyramid.h"

namespace sombrero::render {

/// Where to draw.
struct Canvas {
  GLuint framebuffer = 0;
  int width = 0;
  int height = 0;
  int coarseness = 1;  // downsampling factor of the smooth light; single stars are at full resolution
  int left = 0;        // where the picture starts in the framebuffer
  int single_stars = kDefaultSingleStars;

  [[nodiscard]] double aspect() const { return static_cast<double>(width) / height; }
};

/// Needs one current OpenGL context for its whole life.
class Renderer {
 public:
  explicit Renderer(Accumulation accumulation = Accumulation::fastest);

  /// Draws the scene without the overlay, which the caller draws with its own Pen.
  void draw(const Subject& subject, const View& view, const Canvas& canvas);
  /// Renders an image with the overlay. Large ones are drawn in tiles, so the device does not limit their
  /// size.
  Image photograph(const Subject& subject, const View& view, int width, int height);

 private:
  using Pass = Vertices::Pass;

  /// Draws the smooth light, or the field, into `base_layer_`, and sets up the programs that compose() uses.
  void draw_base_layer(const Subject& subject, const View& view, const Canvas& canvas);
  void draw_smooth_light(const Subject& subject, const View& view, const Camera& camera,
                         const Canvas& canvas);
  /// Draws the base layer, then the sky, trails and single stars, for the region whose lower left is
  /// `corner`.
  void compose(const Canvas& canvas, glm::ivec2 corner, glm::ivec2 size);
  /// A variant of tone_map.frag, compiled when it is first needed.
  gl::Program& tone_mapper_for(const std::string& variant);
  void draw_field(const std::shared_ptr<const FieldImage>& field, const glm::dmat4& scene_to_clip);
  void draw_quad(const glm::mat4& corner_to_clip);

  std::map<std::string, gl::Program> tone_mappers_;
  gl::Program stars_, dots_, sky_, quad_, trail_;
  Vertices vertices_;
  LightPyramid light_;
  Dust dust_;
  gl::Pulse pulse_;
  std::shared_ptr<const FieldImage> field_;
  gl::Texture field_texture_;
  bool as_dots_ = false;
  int sky_objects_ = 0;
  std::optional<AllSky> all_sky_;  // made when it is first needed
  bool from_sun_ = false;

  std::array<Target, 2> behind_;  // ping-pong targets for the light of the slabs so far
  Target base_layer_;
};

}  // namespace sombrero::render
