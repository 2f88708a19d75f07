#pragma once

#include "render/target.h"
#include "render/vertices.h"

namespace sombrero::render {

/// Adds particles to the maps of the shells around the Sun, and smooths each region until it holds enough of
/// them. Unlike a LightPyramid, it joins each map's left and right edges and keeps the maps apart.
class ShellPyramid {
 public:
  ShellPyramid();

  /// `deposit` gives each particle's pixel and value. `columns` is the width of a map, a power of two, and
  /// `needed` the number of particles to smooth over. The result is bound to `sampler`.
  void fill(const Vertices& vertices, Vertices::Pass pass, const gl::Program& deposit, int columns,
            double needed, GLuint sampler);

 private:
  gl::Program halve_, refine_;
  std::vector<Target> levels_, smoothed_;
};

}  // namespace sombrero::render
