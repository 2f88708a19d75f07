#pragma once

#include <map>

#include "render/target.h"
#include "render/vertices.h"

namespace sombrero::render {

/// Images of the dust's optical depth tau, one per slab. The channels hold the sums of tau, tau d and tau
/// d^2, where d = w - 1, and the weight of giant clouds.
class Dust {
 public:
  Dust();

  /// Uploads and binds what discs.glsl reads. The subject must have landmarks. prepare() does so too.
  void bind_discs(const Subject& subject);
  /// The caller sets the uniforms of project.glsl on this program.
  gl::Program& program() { return streaks_; }
  /// Uploads the galaxies' discs for discs.glsl, and sizes the images. `pixels_per_length` is the number of
  /// the picture's pixels per unit of the frame's length.
  void prepare(const Subject& subject, glm::ivec2 picture, double pixels_per_length);
  /// Draws one slab's dust, and leaves its image bound to the first dust sampler.
  void draw(const Vertices& vertices, std::size_t slab);
  /// Binds each slab's image to its own sampler.
  void bind(std::size_t slabs);

 private:
  const Target& image_of(std::size_t slab);

  gl::Program streaks_;
  gl::Texture discs_;
  glm::ivec2 picture_{0};
  int halvings_ = 0;                                      // from the picture's size to the images'
  std::map<std::pair<int, std::size_t>, Target> images_;  // by halvings and slab
};

}  // namespace sombrero::render
