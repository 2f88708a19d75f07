#pragma once

#include "render/target.h"
#include "render/vertices.h"

namespace sombrero::render {

/// Adds up the particles' light with atomics in a compute shader, in place of blending points.
class Splat {
 public:
  /// Whether this device supports it, for this many particles and pixels.
  static bool is_possible(const Vertices& vertices, const Target& target);

  /// The caller sets the uniforms of starlight.glsl on this program.
  gl::Program& program() { return add_; }
  /// Overwrites the target.
  void draw(const Vertices& vertices, const Target& target);

 private:
  gl::Program add_{{"render/splat.comp"}};
  gl::Buffer sums_;
};

}  // namespace sombrero::render
