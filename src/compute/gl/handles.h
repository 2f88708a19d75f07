#pragma once

// RAII wrappers of OpenGL objects. Until it is destroyed, each needs a current context from the share group
// that created it.

#include <GL/glew.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

namespace sombrero::gl {

template <class Name, void (*kDestroy)(Name)>
class Handle {
 public:
  Handle() = default;
  explicit Handle(Name name) : name_(name) {}
  Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, {})) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~Handle() {
    if (name_) kDestroy(name_);
  }
  [[nodiscard]] Name get() const { return name_; }

 private:
  Name name_{};
};

/// Returns one new object from a function such as glGenBuffers.
template <class Generate>
GLuint new_name(Generate generate) {
  GLuint name = 0;
  generate(1, &name);
  return name;
}

void destroy_buffer(GLuint name);
void destroy_texture(GLuint name);
void destroy_framebuffer(GLuint name);
void destroy_vertex_array(GLuint name);
void destroy_program(GLuint name);
void destroy_sync(GLsync name);
void destroy_query(GLuint name);

/// Counts bytes against the device's memory while it exists. Drivers accept more than fits, and then move
/// buffers to and from main memory at every use.
class MemoryClaim {
 public:
  MemoryClaim() = default;
  /// Throws GpuFailure if the bytes do not fit beside this thread's other claims.
  explicit MemoryClaim(std::size_t bytes);

 private:
  std::shared_ptr<void> release_;
};

class Buffer {
 public:
  Buffer() = default;
  /// Throws GpuFailure when the device is out of memory.
  explicit Buffer(std::size_t bytes, const void* data = nullptr, GLenum usage = GL_DYNAMIC_COPY);

  [[nodiscard]] GLuint name() const { return handle_.get(); }
  [[nodiscard]] std::size_t size() const { return bytes_; }
  void bind(GLuint binding) const { glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, name()); }
  void bind_uniform(GLuint binding) const { glBindBufferBase(GL_UNIFORM_BUFFER, binding, name()); }
  /// Makes this the buffer from which Program::run_indirect() takes its group counts.
  void bind_indirect() const { glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, name()); }
  void write(const void* data, std::size_t bytes) const;
  /// Like write(), but first reallocates the buffer if it is too small.
  void refill(const void* data, std::size_t bytes);
  /// Blocks until the work that writes the buffer is done. Drivers may move a buffer that is read to host
  /// memory, so read buffers that shaders use through a ReadBack instead.
  void read(void* data, std::size_t bytes, std::size_t offset = 0) const;
  void clear() const;
  void copy_from(const Buffer& source, std::size_t bytes, std::size_t offset = 0) const;

 private:
  MemoryClaim claim_;
  Handle<GLuint, destroy_buffer> handle_;
  std::size_t bytes_ = 0;
};

/// A buffer that shaders see as an imageBuffer. Drivers that limit storage blocks to 128 MiB allow 2^27
/// texels in such a buffer.
class TexelBuffer {
 public:
  TexelBuffer() = default;
  /// `format` is GL_RGBA32F, GL_RGBA32UI, GL_RG32UI or GL_R32UI.
  TexelBuffer(GLenum format, std::size_t texels, const void* data = nullptr);

  [[nodiscard]] const Buffer& buffer() const { return buffer_; }
  void bind(GLuint unit) const {
    glBindImageTexture(unit, view_.get(), 0, GL_FALSE, 0, GL_READ_WRITE, format_);
  }
  /// Binds it for reading as a samplerBuffer, which does not count towards a program's eight images and
  /// storage blocks.
  void bind_sampler(GLuint unit) const;

 private:
  Buffer buffer_;
  Handle<GLuint, destroy_texture> view_;
  GLenum format_ = 0;
};

class Texture {
 public:
  Texture() = default;
  /// 2D when depth is 0. Filters linearly and clamps at the edges.
  Texture(GLenum format, int width, int height, int depth = 0);

  [[nodiscard]] GLuint name() const { return handle_.get(); }
  void bind_sampler(GLuint unit) const;
  void bind_image(GLuint unit) const;

 private:
  Handle<GLuint, destroy_texture> handle_;
  GLenum format_ = 0;
  GLenum target_ = 0;
};

/// Marks the end of the work submitted so far, and flushes that work to the device.
class Fence {
 public:
  Fence();
  /// Throws GpuFailure if the device is lost, has reported an error, or does not respond for a minute.
  void wait() const;

 private:
  Handle<GLsync, destroy_sync> handle_;
};

/// Copies bytes back to the host asynchronously, without stalling later work. It can be reused.
class ReadBack {
 public:
  explicit ReadBack(std::size_t capacity) : copy_(capacity, nullptr, GL_STREAM_READ) {}

  [[nodiscard]] std::size_t capacity() const { return copy_.size(); }
  void start(const Buffer& source, std::size_t bytes, std::size_t offset = 0);
  /// Waits for the copy to finish, and reads part of it.
  void get(void* data, std::size_t bytes, std::size_t offset = 0) const;
  template <class T>
  [[nodiscard]] T get() const {
    T value{};
    get(&value, sizeof(T));
    return value;
  }

 private:
  Buffer copy_;
  std::optional<Fence> fence_;
};

}  // namespace sombrero::gl
