#pragma once

// Owners of OpenGL objects. Each needs a current context, of the group that made it, until it is destroyed.

#include <GL/glew.h>

#include <cstddef>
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

void destroy_buffer(GLuint name);
void destroy_texture(GLuint name);
void destroy_framebuffer(GLuint name);
void destroy_vertex_array(GLuint name);
void destroy_program(GLuint name);
void destroy_sync(GLsync name);

class Buffer {
 public:
  Buffer() = default;
  /// Throws Failure when the device is out of memory.
  explicit Buffer(std::size_t bytes, const void* data = nullptr, GLenum usage = GL_DYNAMIC_COPY);

  [[nodiscard]] GLuint name() const { return handle_.get(); }
  [[nodiscard]] std::size_t size() const { return bytes_; }
  void bind(GLuint binding) const { glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, name()); }
  void write(const void* data, std::size_t bytes) const;
  /// Waits for the work that writes it.
  void read(void* data, std::size_t bytes) const;
  void clear() const;
  void copy_from(const Buffer& source, std::size_t bytes) const;

 private:
  Handle<GLuint, destroy_buffer> handle_;
  std::size_t bytes_ = 0;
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

/// Marks the work given so far, and sends it to the device.
class Fence {
 public:
  Fence();
  void wait() const;

 private:
  Handle<GLsync, destroy_sync> handle_;
};

/// Carries a few bytes back to the host without holding up later work.
class ReadBack {
 public:
  ReadBack(const Buffer& source, std::size_t bytes);
  template <class T>
  [[nodiscard]] T get() const {
    T value{};
    fence_.wait();
    copy_.read(&value, sizeof(T));
    return value;
  }

 private:
  Buffer copy_;
  Fence fence_;
};

}  // namespace sombrero::gl
