#include "render/target.h"

#include <algorithm>

#include "sombrero/core/errors.h"

namespace sombrero::render {

Target::Target(int width, int height, std::initializer_list<GLenum> formats)
    : width_(width), height_(height) {
  GLuint name = 0;
  glGenFramebuffers(1, &name);
  framebuffer_ = gl::Handle<GLuint, gl::destroy_framebuffer>(name);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  std::vector<GLenum> attachments;
  for (const GLenum format : formats) {
    attachments.push_back(GL_COLOR_ATTACHMENT0 + textures_.size());
    glFramebufferTexture(GL_FRAMEBUFFER, attachments.back(),
                         textures_.emplace_back(format, width, height).name(), 0);
  }
  glDrawBuffers(static_cast<GLsizei>(attachments.size()), attachments.data());
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Failure("the graphics driver cannot draw a picture of {}x{}", width, height);
  }
}

void Target::draw_to() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
  glViewport(0, 0, width_, height_);
}

void Target::clear_and_draw_to() const {
  draw_to();
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Target::fill_by(const gl::Program& program) const {
  draw_to();
  program.use();
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Target::bind_samplers(GLuint first_unit) const {
  for (const gl::Texture& texture : textures_) texture.bind_sampler(first_unit++);
}

void Target::repeat_along(GLenum axis) const {
  for (const gl::Texture& texture : textures_) {
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexParameteri(GL_TEXTURE_2D, axis, GL_REPEAT);
  }
}

void Target::copy_from(const gl::Buffer& texels) const {
  glMemoryBarrier(GL_PIXEL_BUFFER_BARRIER_BIT);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, texels.name());
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  for (std::size_t k = 0; k < textures_.size(); ++k) {
    glPixelStorei(GL_UNPACK_SKIP_ROWS, static_cast<GLint>(k) * height_);
    glBindTexture(GL_TEXTURE_2D, textures_[k].name());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width_, height_, GL_RGBA, GL_FLOAT, nullptr);
  }
  glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

Image read_pixels(GLuint framebuffer, int width, int height) {
  const auto row = static_cast<std::ptrdiff_t>(width) * 3;
  Image image{width, height, std::vector<std::uint8_t>(row * height)};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
  for (int y = 0; y < height / 2; ++y) {
    std::swap_ranges(image.rgb.begin() + y * row, image.rgb.begin() + (y + 1) * row,
                     image.rgb.end() - (y + 1) * row);
  }
  return image;
}

}  // namespace sombrero::render
