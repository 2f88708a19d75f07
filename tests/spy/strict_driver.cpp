// Takes away what llvmpipe gives and OpenGL does not promise. gl_spy.h lists the effects.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "spy/driver.h"
#include "spy/gl_spy.h"

namespace gl_spy {
namespace {

/// A NaN as a float, and far out of range as an index or a count.
constexpr GLuint kPoison = 0x7FC0DEAD;

std::atomic<GLuint> shuffles = 0;

GLuint seed() {
  static const char* const kGiven = std::getenv("GL_SPY_STRICT");
  static const auto kSeed = static_cast<GLuint>(kGiven == nullptr ? 0 : std::strtoul(kGiven, nullptr, 10));
  return kSeed;
}

bool is_strict() { return seed() != 0; }

/// Reports an error as the driver would, which fails the test that is running.
void complain(const std::string& message) {
  REAL(glDebugMessageInsert)
  (GL_DEBUG_SOURCE_THIRD_PARTY, GL_DEBUG_TYPE_ERROR, 0, GL_DEBUG_SEVERITY_HIGH, -1, message.c_str());
}

GLint state(GLenum name) {
  GLint value = 0;
  REAL(glGetIntegerv)(name, &value);
  return value;
}

bool has_version(int major, int minor) {
  return std::pair(state(GL_MAJOR_VERSION), state(GL_MINOR_VERSION)) >= std::pair(major, minor);
}

// New memory.

void poison_texture(GLenum target, GLenum format) {
  if (!has_version(4, 4)) return;
  const GLint texture = state(target == GL_TEXTURE_3D ? GL_TEXTURE_BINDING_3D : GL_TEXTURE_BINDING_2D);
  const std::array<GLuint, 4> texel = {kPoison, kPoison, kPoison, kPoison};
  const bool is_integer = format == GL_R32UI || format == GL_RG32UI || format == GL_RGBA32UI;
  REAL(glClearTexImage)
  (texture, 0, is_integer ? GL_RGBA_INTEGER : GL_RGBA, is_integer ? GL_UNSIGNED_INT : GL_FLOAT, texel.data());
}

void allocate_2d(GLenum target, GLsizei levels, GLenum format, GLsizei width, GLsizei height) {
  REAL(glTexStorage2D)(target, levels, format, width, height);
  poison_texture(target, format);
}

void allocate_3d(GLenum target, GLsizei levels, GLenum format, GLsizei width, GLsizei height, GLsizei depth) {
  REAL(glTexStorage3D)(target, levels, format, width, height, depth);
  poison_texture(target, format);
}

// The order of execution, and the accuracy of sin and cos, for which GLSL sets no bound and Vulkan 2^-11.

constexpr std::string_view kBeforeShader = R"(
uniform uint spy_seed;
uvec3 spy_permuted(uvec3 id, uvec3 count, uint seed);
uvec3 spy_size();
uvec3 spy_group = spy_permuted(gl_WorkGroupID, gl_NumWorkGroups, spy_seed);
uvec3 spy_invocation = spy_permuted(gl_LocalInvocationID, spy_size(), spy_seed + gl_WorkGroupID.x * 0xC2B2AE35u);
uint spy_index = (spy_invocation.z * spy_size().y + spy_invocation.y) * spy_size().x + spy_invocation.x;
uvec3 spy_global_invocation = spy_group * spy_size() + spy_invocation;
#define sin(x) (sin(x) + (fract(997.0 * (x)) - 0.5) / 1024.0)
#define cos(x) (cos(x) + (fract(991.0 * (x)) - 0.5) / 1024.0)
#line 2
)";

// Multiplying by an odd number, adding, and the xor with a shift each permute the integers below a power of
// two. Doing that from both ends of the range permutes all of it.
constexpr std::string_view kAfterShader = R"(
uint spy_permuted(uint index, uint count, uint seed) {
  uint mask = (1u << findMSB(count)) - 1u;
  uint mixed = (index * 0x9E3779B1u + (seed >> 3)) & mask;
  index = count - 1u - (index <= mask ? mixed ^ (mixed >> 3) : index);
  return index <= mask ? (index * 0x85EBCA6Bu + (seed >> 13)) & mask : index;
}
uvec3 spy_permuted(uvec3 id, uvec3 count, uint seed) {
  return uvec3(spy_permuted(id.x, count.x, seed), spy_permuted(id.y, count.y, seed), spy_permuted(id.z, count.z, seed));
}
uvec3 spy_size() { return gl_WorkGroupSize; }
)";

void replace_all(std::string& text, std::string_view old, std::string_view replacement) {
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at))
    text.replace(at, old.size(), replacement);
}

void forbid_float64(const std::string& text) {
  static const std::regex kTypes(R"(\b(double|dvec[234]|dmat[234x]+)\b)");
  std::istringstream lines(text);
  bool is_for_cpp = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("#e") || line == "#ifdef __cplusplus") is_for_cpp = line[1] == 'i';
    const bool is_suspect = line.find("double") != std::string::npos ||
                            line.find("dvec") != std::string::npos ||
                            line.find("dmat") != std::string::npos;  // since the regex is slow
    if (is_suspect && !is_for_cpp && std::regex_search(line.substr(0, line.find("//")), kTypes))
      return complain("float64 in: " + line);
  }
}

void set_source(GLuint shader, GLsizei count, const GLchar* const* parts, const GLint* lengths) {
  GLint stage = 0;
  REAL(glGetShaderiv)(shader, GL_SHADER_TYPE, &stage);
  if (stage != GL_COMPUTE_SHADER || count != 1 || lengths != nullptr)
    return REAL(glShaderSource)(shader, count, parts, lengths);
  std::string text = parts[0];
  forbid_float64(text);
  replace_all(text, "gl_WorkGroupID", "spy_group");
  replace_all(text, "gl_LocalInvocationID", "spy_invocation");
  replace_all(text, "gl_LocalInvocationIndex", "spy_index");
  replace_all(text, "gl_GlobalInvocationID", "spy_global_invocation");
  // Declarations must follow the version and any extensions.
  const std::size_t extension = text.rfind("\n#extension");
  text.insert(text.find('\n', extension == std::string::npos ? 0 : extension + 1), kBeforeShader);
  text += kAfterShader;
  const char* const characters = text.c_str();
  REAL(glShaderSource)(shader, 1, &characters, nullptr);
}

// Limits.

bool is_image(GLint type) {
  return type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
}

bool is_sampler(GLint type) {
  return (type >= GL_SAMPLER_1D && type <= GL_SAMPLER_2D_RECT_SHADOW) ||
         (type >= GL_SAMPLER_1D_ARRAY && type <= GL_SAMPLER_CUBE_SHADOW) ||
         (type >= GL_INT_SAMPLER_1D && type <= GL_UNSIGNED_INT_SAMPLER_BUFFER);
}

/// Calls `visit` with these properties of each of a program's active resources of one kind.
template <std::size_t kCount, class Visit>
void for_each_resource(GLuint program, GLenum kind, const std::array<GLenum, kCount>& properties,
                       Visit visit) {
  GLint count = 0;
  REAL(glGetProgramInterfaceiv)(program, kind, GL_ACTIVE_RESOURCES, &count);
  for (GLint i = 0; i < count; ++i) {
    std::array<GLint, kCount> values{};
    REAL(glGetProgramResourceiv)(program, kind, i, kCount, properties.data(), kCount, nullptr, values.data());
    visit(values);
  }
}

struct Uniform {
  GLint type, size, location;
};

std::vector<Uniform> uniforms_of(GLuint program) {
  std::vector<Uniform> uniforms;
  for_each_resource<3>(program, GL_UNIFORM, {GL_TYPE, GL_ARRAY_SIZE, GL_LOCATION}, [&](const auto& values) {
    if (values[2] >= 0) uniforms.push_back({values[0], values[1], values[2]});
  });
  return uniforms;
}

GLint unit_of(GLuint program, GLint location) {
  GLint unit = 0;
  REAL(glGetUniformiv)(program, location, &unit);
  return unit;
}

// The limits are the minima in the state tables of the OpenGL 4.3 core specification. llvmpipe's own limits
// on shared memory (32 KiB) and on a group's invocations (1,024) are those minima, so the linker checks them.
void check_limits(GLuint program) {
  const auto require = [](int used, int limit, const std::string& what) {
    if (used > limit)
      complain("a program has " + std::to_string(used) + " " + what + ", and OpenGL 4.3 guarantees " +
               std::to_string(limit));
  };
  int outputs = 0, samplers = 0, components = 0, uniform_blocks = 0;
  for_each_resource<1>(program, GL_SHADER_STORAGE_BLOCK, {GL_BUFFER_BINDING}, [&](const auto& values) {
    ++outputs;
    require(values[0] + 1, 8, "storage bindings");
  });
  for_each_resource<1>(program, GL_UNIFORM_BLOCK, {GL_BUFFER_DATA_SIZE}, [&](const auto& values) {
    ++uniform_blocks;
    require(values[0], 16384, "bytes in a uniform block");
  });
  for (const auto& [type, size, location] : uniforms_of(program)) {
    if (is_image(type)) {
      outputs += size;
      require(unit_of(program, location) + size, 8, "image units");
    } else if (is_sampler(type)) {
      samplers += size;
    } else {
      // A driver may pad each element of an array to a vec4.
      const bool is_matrix = type >= GL_FLOAT_MAT2 && type <= GL_FLOAT_MAT4;
      components += size * (is_matrix ? 16 : 4);
    }
  }
  require(outputs, 8, "storage blocks and images");
  require(samplers, 16, "samplers");
  require(components, 512, "uniform components");
  require(uniform_blocks, 12, "uniform blocks");
}

void link(GLuint program) {
  REAL(glLinkProgram)(program);
  GLint is_linked = GL_FALSE;
  REAL(glGetProgramiv)(program, GL_LINK_STATUS, &is_linked);
  if (is_linked == GL_TRUE && has_version(4, 3)) check_limits(program);
}

/// What is drawn is undefined if the program can sample a texture that it draws into.
void check_for_feedback() {
  const GLint program = state(GL_CURRENT_PROGRAM);
  if (program == 0 || state(GL_DRAW_FRAMEBUFFER_BINDING) == 0 || !has_version(4, 3)) return;
  std::array<GLint, 4> targets{};
  for (GLenum k = 0; k < targets.size(); ++k) {
    REAL(glGetFramebufferAttachmentParameteriv)
    (GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + k, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &targets.at(k));
  }
  const GLint active_unit = state(GL_ACTIVE_TEXTURE);
  for (const auto& [type, size, location] : uniforms_of(program)) {
    for (GLint k = 0; k < size && type == GL_SAMPLER_2D; ++k) {
      REAL(glActiveTexture)(GL_TEXTURE0 + unit_of(program, location + k));
      const GLint texture = state(GL_TEXTURE_BINDING_2D);
      if (texture != 0 && std::ranges::count(targets, texture) > 0)
        complain("a texture is drawn into while it is bound to one of the program's samplers");
    }
  }
  REAL(glActiveTexture)(active_unit);
}

}  // namespace

Function strict_function(std::string_view name) {
  if (!is_strict()) return nullptr;
  if (name == "glTexStorage2D") return reinterpret_cast<Function>(allocate_2d);
  if (name == "glTexStorage3D") return reinterpret_cast<Function>(allocate_3d);
  if (name == "glShaderSource") return reinterpret_cast<Function>(set_source);
  return name == "glLinkProgram" ? reinterpret_cast<Function>(link) : nullptr;
}

void poison_buffer(GLenum target, std::size_t bytes) {
  if (!is_strict() || !has_version(4, 3)) return;
  GLint64 allocated = 0;  // 0 if the allocation failed
  REAL(glGetBufferParameteri64v)(target, GL_BUFFER_SIZE, &allocated);
  const auto words = std::min<GLsizeiptr>(static_cast<GLsizeiptr>(bytes), allocated) / 4;
  if (words > 0)
    REAL(glClearBufferSubData)(target, GL_R32UI, 0, 4 * words, GL_RED_INTEGER, GL_UNSIGNED_INT, &kPoison);
}

void reshuffle() {
  if (!is_strict()) return;
  const GLint location = REAL(glGetUniformLocation)(state(GL_CURRENT_PROGRAM), "spy_seed");
  REAL(glUniform1ui)(location, (seed() * 0x10001U + ++shuffles) * 0x9E3779B1U);
}

void restart_shuffling() { shuffles = 0; }

extern "C" void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
  if (is_strict()) check_for_feedback();
  REAL(glDrawArrays)(mode, first, count);
}

}  // namespace gl_spy
