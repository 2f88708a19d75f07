#include "compute/gl/program.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "compute/gl/timing.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/vectors.h"

namespace sombrero::gl {
namespace {

constexpr GLbitfield kComputeBarriers = GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                                        GL_COMMAND_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                                        GL_UNIFORM_BARRIER_BIT;

GLenum stage_of(std::string_view file) {
  if (file.ends_with(".vert")) return GL_VERTEX_SHADER;
  if (file.ends_with(".geom")) return GL_GEOMETRY_SHADER;
  return file.ends_with(".frag") ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER;
}

}  // namespace

Program::Program(std::initializer_list<std::string_view> files, const Macros& macros)
    : label_(files.begin()->substr(files.begin()->rfind('/') + 1)), handle_(glCreateProgram()) {
  std::array<char, 4096> log{};
  GLint succeeded = GL_FALSE;
  std::vector<SamplerUnit> samplers;
  for (const std::string_view file : files) {
    files_ += (files_.empty() ? "" : " and ") + std::string(file);
    const std::string text = shader_text(file, macros);
    for (const std::string& name : declared_uniforms(text)) locations_[name] = -1;
    std::ranges::move(sampler_units(text), std::back_inserter(samplers));
    const char* const characters = text.c_str();
    const GLuint shader = glCreateShader(stage_of(file));
    glShaderSource(shader, 1, &characters, nullptr);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(handle_.get(), shader);
    glDeleteShader(shader);
    if (succeeded == GL_FALSE) throw GpuFailure("the driver rejected shader {}:\n{}", file, log.data());
  }
  glLinkProgram(handle_.get());
  glGetProgramiv(handle_.get(), GL_LINK_STATUS, &succeeded);
  glGetProgramInfoLog(handle_.get(), log.size(), nullptr, log.data());
  if (succeeded == GL_FALSE) throw GpuFailure("the driver could not link {}:\n{}", files_, log.data());
  for (auto& [name, location] : locations_) location = glGetUniformLocation(handle_.get(), name.c_str());
  for (const SamplerUnit& sampler : samplers) {
    std::array<GLint, 4> units{};  // OpenGL ignores values past the end of an array
    std::iota(units.begin(), units.end(), sampler.unit);
    glUniform1iv(use_and_locate(sampler.uniform.c_str()), sampler.is_array ? units.size() : 1, units.data());
  }
}

Program& Program::label(std::string name) {
  label_ = std::move(name);
  return *this;
}

GLint Program::use_and_locate(const char* name) const {
  use();
  const auto known = locations_.find(name);
  if (known == locations_.end()) throw Failure("there is no uniform named '{}' in {}", name, files_);
  return known->second;
}

Program& Program::set(const char* name, int value) {
  glUniform1i(use_and_locate(name), value);
  return *this;
}

Program& Program::set(const char* name, std::size_t value) {
  glUniform1ui(use_and_locate(name), static_cast<GLuint>(value));
  return *this;
}

Program& Program::set(const char* name, double value) {
  glUniform1f(use_and_locate(name), static_cast<float>(value));
  return *this;
}

Program& Program::set(const char* name, const glm::vec2& value) {
  glUniform2fv(use_and_locate(name), 1, &value.x);
  return *this;
}

Program& Program::set(const char* name, const glm::vec3& value) {
  glUniform3fv(use_and_locate(name), 1, &value.x);
  return *this;
}

Program& Program::set(const char* name, const glm::mat4& value) {
  glUniformMatrix4fv(use_and_locate(name), 1, GL_FALSE, &value[0].x);
  return *this;
}

Program& Program::set(const char* name, std::span<const float> values) {
  glUniform1fv(use_and_locate(name), static_cast<GLsizei>(values.size()), values.data());
  return *this;
}

Program& Program::set(const char* name, std::span<const glm::vec2> values) {
  glUniform2fv(use_and_locate(name), static_cast<GLsizei>(values.size()), &values[0].x);
  return *this;
}

void Program::run_groups(std::size_t groups) const {
  // Shaders ignore the spare groups that fill the last row.
  const auto rows = divide_up<std::size_t>(groups, kGroupsPerRow);
  if (rows == 0) return;
  const PassProfile::Pass pass(label_);
  use();
  glDispatchCompute(static_cast<GLuint>(divide_up(groups, rows)), static_cast<GLuint>(rows), 1);
  glMemoryBarrier(kComputeBarriers);
}

void Program::run_threads(std::size_t threads) const { run_groups(divide_up(threads, kGroupSize)); }

void Program::run_indirect(std::size_t byte_offset) const {
  const PassProfile::Pass pass(label_);
  use();
  glDispatchComputeIndirect(static_cast<GLintptr>(byte_offset));
  glMemoryBarrier(kComputeBarriers);
}

}  // namespace sombrero::gl
