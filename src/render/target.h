#pragma once

#include <vector>

#include "compute/gl/program.h"
#include "sombrero/core/image.h"
#include "sombrero/core/vectors.h"

namespace sombrero::render {

/// A render target: a framebuffer with textures of one size.
class Target {
 public:
  Target() = default;
  Target(int width, int height, std::initializer_list<GLenum> formats);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] glm::ivec2 size() const { return {width_, height_}; }
  [[nodiscard]] GLuint framebuffer() const { return framebuffer_.get(); }

  void draw_to() const;
  void clear_and_draw_to() const;
  /// Runs a program with screen.vert on every pixel.
  void fill_by(const gl::Program& program) const;
  /// Binds the textures to consecutive units.
  void bind_samplers(GLuint first_unit) const;
  /// Makes sampling wrap around along GL_TEXTURE_WRAP_S or GL_TEXTURE_WRAP_T.
  void repeat_along(GLenum axis) const;
  /// Fills the textures from `texels`, which holds them one after another as float32 RGBA.
  void copy_from(const gl::Buffer& texels) const;

 private:
  int width_ = 0;
  int height_ = 0;
  std::vector<gl::Texture> textures_;
  gl::Handle<GLuint, gl::destroy_framebuffer> framebuffer_;
};

Image read_pixels(GLuint framebuffer, int width, int height);

}  // namespace sombrero::render
