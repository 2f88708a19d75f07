#include "sombrero/gl/handles.h"

#include <algorithm>

#include "sombrero/core/errors.h"

namespace sombrero::gl {
namespace {

void require_allocated(std::size_t bytes) {
  constexpr std::size_t kWorthAsking = 1 << 16;  // asking makes a threaded driver catch up
  if (bytes >= kWorthAsking && glGetError() == GL_OUT_OF_MEMORY) {
    throw Failure("the GPU has no room for {} MiB more; use fewer particles, a smaller size or the CPU",
                  bytes >> 20);
  }
}

Buffer copy_of(const Buffer& source, std::size_t bytes) {
  Buffer copy(bytes, nullptr, GL_STREAM_READ);
  copy.copy_from(source, bytes);
  return copy;
}

}  // namespace

void destroy_buffer(GLuint name) { glDeleteBuffers(1, &name); }
void destroy_texture(GLuint name) { glDeleteTextures(1, &name); }
void destroy_framebuffer(GLuint name) { glDeleteFramebuffers(1, &name); }
void destroy_vertex_array(GLuint name) { glDeleteVertexArrays(1, &name); }
void destroy_program(GLuint name) { glDeleteProgram(name); }
void destroy_sync(GLsync name) { glDeleteSync(name); }

Buffer::Buffer(std::size_t bytes, const void* data, GLenum usage) : bytes_(bytes) {
  GLuint name = 0;
  glGenBuffers(1, &name);
  handle_ = Handle<GLuint, destroy_buffer>(name);
  glBindBuffer(GL_COPY_WRITE_BUFFER, name);
  glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), data, usage);
  require_allocated(bytes);
}

void Buffer::write(const void* data, std::size_t bytes) const {
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glBufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes), data);
}

// Shader writes reach the buffer commands below only after GL_BUFFER_UPDATE_BARRIER_BIT.

void Buffer::read(void* data, std::size_t bytes) const {
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glBindBuffer(GL_COPY_READ_BUFFER, name());
  glGetBufferSubData(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(bytes), data);
}

void Buffer::clear() const {
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

void Buffer::copy_from(const Buffer& source, std::size_t bytes) const {
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glBindBuffer(GL_COPY_READ_BUFFER, source.name());
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, static_cast<GLsizeiptr>(bytes));
}

Texture::Texture(GLenum format, int width, int height, int depth)
    : format_(format), target_(depth > 0 ? GL_TEXTURE_3D : GL_TEXTURE_2D) {
  GLuint name = 0;
  glGenTextures(1, &name);
  handle_ = Handle<GLuint, destroy_texture>(name);
  glBindTexture(target_, name);
  if (depth > 0) {
    glTexStorage3D(target_, 1, format, width, height, depth);
  } else {
    glTexStorage2D(target_, 1, format, width, height);
  }
  require_allocated(sizeof(float) * width * height * std::max(depth, 1));
  const GLint filter = format == GL_R32UI ? GL_NEAREST : GL_LINEAR;
  for (const GLenum which : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(target_, which, filter);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(target_, axis, GL_CLAMP_TO_EDGE);
}

void Texture::bind_sampler(GLuint unit) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target_, name());
  glActiveTexture(GL_TEXTURE0);
}

void Texture::bind_image(GLuint unit) const {
  glBindImageTexture(unit, name(), 0, GL_TRUE, 0, GL_READ_WRITE, format_);
}

Fence::Fence() : handle_(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) { glFlush(); }

void Fence::wait() const {
  constexpr GLuint64 kSecond = 1'000'000'000;
  while (glClientWaitSync(handle_.get(), 0, kSecond) == GL_TIMEOUT_EXPIRED) {
  }
}

ReadBack::ReadBack(const Buffer& source, std::size_t bytes) : copy_(copy_of(source, bytes)) {}

}  // namespace sombrero::gl
