#pragma once

#include "sombrero/core/backend.h"
#include "sombrero/gl/program.h"
#include "sombrero/render/appearance.h"
#include "sombrero/render/camera.h"
#include "sombrero/render/target.h"

namespace sombrero::render {

/// One moment's particles. Positions on the GPU are drawn from the solver's own buffer.
struct Subject {
  Array positions;
  Frame frame;
  std::shared_ptr<const Identities> identities;
  Stage stage;
  int dimensions = 3;
};

/// Where to draw.
struct Canvas {
  GLuint framebuffer = 0;
  int width = 0;
  int height = 0;
  int left_margin = 0;  // pixels that a panel covers; the scene is centred in the rest
  int coarseness = 1;  // smooth light is drawn at this many times fewer pixels a side; single stars never are
};

/// Needs one current OpenGL context for its whole life.
class Renderer {
 public:
  Renderer();

  void draw(const Subject& subject, const View& view, const Canvas& canvas);
  Image photograph(const Subject& subject, const View& view, int width, int height);

 private:
  struct IndexList {
    gl::Buffer buffer;
    GLsizei count = 0;
  };

  void dress(const Subject& subject, bool show_halo);
  void bind_particles(const Subject& subject);
  void fit_targets(int width, int height);
  /// Returns the sharpest image of it.
  const Target& draw_dust(double stage_pixels, double strength);
  void smooth_light(const View& view);
  static void draw_points(const gl::Program& program, const IndexList& points);
  static void draw_screen(const gl::Program& program, const Target& target);

  gl::Program dust_, light_, halve_, refine_, develop_, sparkle_;
  gl::Handle<GLuint, gl::destroy_vertex_array> vertices_;

  std::shared_ptr<const Identities> dressed_;
  bool dressed_halo_ = false;
  gl::Buffer styles_;
  IndexList luminous_, grains_, sparkling_;
  std::weak_ptr<DeviceArray> uploaded_;
  gl::Buffer host_positions_;

  std::vector<Target> dust_levels_;    // sums of optical depth times 1, d and d^2; each is half the last
  std::vector<Target> light_levels_;   // colour and count; and the green light that is behind dust
  std::vector<Target> smooth_levels_;  // the same after refine.glsl; the first is unused
  Target developed_;
};

}  // namespace sombrero::render
