#pragma once

#include "compute/gl/pulse.h"
#include "render/light/splat.h"

namespace sombrero::render {

/// How the particles' light is accumulated. The pictures differ only by rounding.
enum class Accumulation { fastest, points, splat };

/// An image pyramid of the particles' light. Each particle is added to one pixel, and the image is then
/// smoothed adaptively until its shot noise is hidden.
class LightPyramid {
 public:
  explicit LightPyramid(Accumulation accumulation);

  void prepare(const Vertices& vertices, glm::ivec2 size);
  /// The programs that accumulate light, valid until the next prepare(). They take the uniforms of
  /// starlight.glsl.
  std::vector<gl::Program*> accumulation_programs();
  void add(const Vertices& vertices);
  /// Smooths all but the finest level, and sets up `finest`, which includes refine.glsl, to smooth that
  /// level.
  void smooth(const View& view, gl::Program& finest);

 private:
  void add_by(bool splat, const Vertices& vertices);
  /// Times both methods again whenever the number of particles has changed by a factor of two.
  bool prefers_splat(const Vertices& vertices);

  gl::Program points_, downsample_, refine_, refine_coarse_;
  Accumulation accumulation_;
  std::optional<Splat> splat_;
  int timed_count_ = 0;
  bool splat_is_faster_ = false;
  gl::Pulse pulse_;
  std::vector<Target> levels_;    // texels as in glow.glsl; each level is half the size of the last
  std::vector<Target> smoothed_;  // the same after refine.glsl; the first is unused
};

}  // namespace sombrero::render
