#pragma once

#include <glm/mat4x4.hpp>
#include <span>

#include "compute/gl/dispatch.glsl.h"
#include "compute/gl/handles.h"
#include "compute/gl/shader_text.h"

namespace sombrero::gl {

inline constexpr std::size_t kGroupSize = kGroupThreads;

class Program {
 public:
  /// Each file's extension determines its shader stage. Throws Failure with the driver's log.
  explicit Program(std::initializer_list<std::string_view> files, const Macros& macros = {});

  /// Sets the name shown in a PassProfile. The default is the first file's name, without its folder.
  Program& label(std::string name);

  // The setters throw Failure for a uniform that the shader source does not declare. A uniform that is
  // declared, but unused by this variant or removed by this driver, is ignored.
  Program& set(const char* name, int value);
  Program& set(const char* name, std::size_t value);  // a uint
  Program& set(const char* name, double value);       // a float
  Program& set(const char* name, const glm::vec2& value);
  Program& set(const char* name, const glm::vec3& value);
  Program& set(const char* name, const glm::mat4& value);
  Program& set(const char* name, std::span<const float> values);
  Program& set(const char* name, std::span<const glm::vec2> values);

  void use() const { glUseProgram(handle_.get()); }

  // Each of these ends with a barrier, so the next dispatch sees this one's buffers, images and commands.
  void run_groups(std::size_t groups) const;
  void run_threads(std::size_t threads) const;
  /// Takes the group counts from the bound GL_DISPATCH_INDIRECT_BUFFER.
  void run_indirect(std::size_t byte_offset) const;

 private:
  [[nodiscard]] GLint use_and_locate(const char* name) const;

  std::string files_;  // for messages
  std::string label_;
  Handle<GLuint, destroy_program> handle_;
  std::map<std::string, GLint, std::less<>> locations_;  // of all declared uniforms; -1 where unused
};

}  // namespace sombrero::gl
