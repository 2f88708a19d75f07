#include "compute/gl/handles.h"

#include <algorithm>

#include "compute/gl/context.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/vectors.h"

namespace sombrero::gl {
namespace {

[[noreturn]] void throw_no_room_for(std::size_t bytes) {
  throw GpuFailure("the GPU has no room for {} MiB more; use fewer particles, a smaller size or the CPU",
                   divide_up<std::size_t>(bytes, 1 << 20));
}

void bind_to_sampler(GLuint unit, GLenum target, GLuint texture) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target, texture);
  glActiveTexture(GL_TEXTURE0);
}

void require_allocated(std::size_t bytes) {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) throw_no_room_for(bytes);
  require_health(error);
}

/// Buffer commands see what shaders wrote only after this barrier.
void await_shader_writes() {
  if (GLEW_VERSION_4_3) glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
}

std::size_t texel_bytes(GLenum format) { return format == GL_R32UI ? 4 : (format == GL_RG32UI ? 8 : 16); }

}  // namespace

void destroy_buffer(GLuint name) { glDeleteBuffers(1, &name); }
void destroy_texture(GLuint name) { glDeleteTextures(1, &name); }
void destroy_framebuffer(GLuint name) { glDeleteFramebuffers(1, &name); }
void destroy_vertex_array(GLuint name) { glDeleteVertexArrays(1, &name); }
void destroy_sync(GLsync name) { glDeleteSync(name); }
void destroy_query(GLuint name) { glDeleteQueries(1, &name); }

// Dear ImGui restores the program that it found in use, which is an error if that has been deleted.
void destroy_program(GLuint name) {
  GLint in_use = 0;
  glGetIntegerv(GL_CURRENT_PROGRAM, &in_use);
  if (static_cast<GLuint>(in_use) == name) glUseProgram(0);
  glDeleteProgram(name);
}

// The count is by thread, as contexts are, so that it ends with a context whose buffers were abandoned.
MemoryClaim::MemoryClaim(std::size_t bytes) {
  thread_local const auto kClaimed = std::make_shared<std::atomic<std::size_t>>(0);
  if (*kClaimed + bytes > require_device().memory) throw_no_room_for(bytes);
  *kClaimed += bytes;
  release_ = {nullptr, [claimed = kClaimed, bytes](void* /*unused*/) { *claimed -= bytes; }};
}

Buffer::Buffer(std::size_t bytes, const void* data, GLenum usage)
    : claim_(bytes), handle_(new_name(glGenBuffers)), bytes_(bytes) {
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), data, usage);
  require_allocated(bytes);
}

void Buffer::write(const void* data, std::size_t bytes) const {
  await_shader_writes();
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glBufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes), data);
}

void Buffer::refill(const void* data, std::size_t bytes) {
  if (bytes > bytes_) *this = Buffer(bytes_ == 0 ? bytes : bytes + bytes / 2, nullptr, GL_DYNAMIC_DRAW);
  if (bytes > 0) write(data, bytes);
}

void Buffer::read(void* data, std::size_t bytes, std::size_t offset) const {
  await_shader_writes();
  glBindBuffer(GL_COPY_READ_BUFFER, name());
  glGetBufferSubData(GL_COPY_READ_BUFFER, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes),
                     data);
}

void Buffer::clear() const {
  await_shader_writes();
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

void Buffer::copy_from(const Buffer& source, std::size_t bytes, std::size_t offset) const {
  await_shader_writes();
  glBindBuffer(GL_COPY_READ_BUFFER, source.name());
  glBindBuffer(GL_COPY_WRITE_BUFFER, name());
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), 0,
                      static_cast<GLsizeiptr>(bytes));
}

TexelBuffer::TexelBuffer(GLenum format, std::size_t texels, const void* data)
    : buffer_(texels * texel_bytes(format), data), view_(new_name(glGenTextures)), format_(format) {
  glBindTexture(GL_TEXTURE_BUFFER, view_.get());
  glTexBuffer(GL_TEXTURE_BUFFER, format, buffer_.name());
}

void TexelBuffer::bind_sampler(GLuint unit) const { bind_to_sampler(unit, GL_TEXTURE_BUFFER, view_.get()); }

Texture::Texture(GLenum format, int width, int height, int depth)
    : handle_(new_name(glGenTextures)), format_(format), target_(depth > 0 ? GL_TEXTURE_3D : GL_TEXTURE_2D) {
  glBindTexture(target_, name());
  if (depth > 0) {
    glTexStorage3D(target_, 1, format, width, height, depth);
  } else if (GLEW_VERSION_4_3) {
    glTexStorage2D(target_, 1, format, width, height);
  } else {
    glTexImage2D(target_, 0, static_cast<GLint>(format), width, height, 0, GL_RGBA, GL_FLOAT, nullptr);
  }
  require_allocated(sizeof(float) * width * height * std::max(depth, 1));
  const GLint filter = format == GL_R32UI ? GL_NEAREST : GL_LINEAR;
  for (const GLenum which : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(target_, which, filter);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(target_, axis, GL_CLAMP_TO_EDGE);
}

void Texture::bind_sampler(GLuint unit) const { bind_to_sampler(unit, target_, name()); }

void Texture::bind_image(GLuint unit) const {
  glBindImageTexture(unit, name(), 0, GL_TRUE, 0, GL_READ_WRITE, format_);
}

Fence::Fence() : handle_(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) { glFlush(); }

void Fence::wait() const {
  constexpr GLuint64 kSecond = 1'000'000'000;
  constexpr int kTimeoutSeconds = 60;  // no dispatch takes a second, even on a slow device
  for (int waited = 0; waited < kTimeoutSeconds; ++waited) {
    const GLenum state = glClientWaitSync(handle_.get(), 0, kSecond);
    require_health();
    if (state == GL_WAIT_FAILED) break;
    if (state != GL_TIMEOUT_EXPIRED) return;
  }
  throw GpuFailure("the GPU has stopped answering");
}

void ReadBack::start(const Buffer& source, std::size_t bytes, std::size_t offset) {
  copy_.copy_from(source, bytes, offset);
  fence_.emplace();
}

void ReadBack::get(void* data, std::size_t bytes, std::size_t offset) const {
  if (fence_) fence_->wait();
  copy_.read(data, bytes, offset);
}

}  // namespace sombrero::gl
