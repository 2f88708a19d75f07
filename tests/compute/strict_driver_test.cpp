// The other GPU tests rely on the spy's strictness, so these show that it is in force.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <thread>

#include "compute/gl/context.h"
#include "compute/gl/handles.h"
#include "spy/gl_spy.h"

namespace sombrero::gl {
namespace {

using Linked = Handle<GLuint, destroy_program>;

Linked link_compute(const std::string& body) {
  require_device();
  const std::string text = "#version 430 core\n" + body;
  const char* const characters = text.c_str();
  const GLuint shader = glCreateShader(GL_COMPUTE_SHADER);
  glShaderSource(shader, 1, &characters, nullptr);
  glCompileShader(shader);
  Linked program(glCreateProgram());
  glAttachShader(program.get(), shader);
  glDeleteShader(shader);
  glLinkProgram(program.get());
  return program;
}

/// Does the work in a context of its own, and returns the messages that it draws, which then fail no test.
std::string complaints_about(const std::function<void()>& work) {
  std::string messages;
  std::jthread([&] {
    require_device();
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(
        [](GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar* message, const void* all) {
          if (type == GL_DEBUG_TYPE_ERROR) *static_cast<std::string*>(const_cast<void*>(all)) += message;
        },
        &messages);
    work();
  }).join();
  return messages;
}

TEST(StrictDriver, FillsNewMemoryWithNan) {
  require_device();
  float value = 0;
  Buffer(64).read(&value, sizeof(value), 60);
  EXPECT_TRUE(std::isnan(value));
  const Texture texture(GL_R32F, 1, 1);
  value = 0;
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, &value);
  EXPECT_TRUE(std::isnan(value));
}

TEST(StrictDriver, RunsEveryInvocationOnceInANewOrder) {
  constexpr GLuint kGroups = 13, kThreads = 48;
  const Linked program = link_compute(R"(
    layout(local_size_x = 48) in;
    layout(std430, binding = 0) buffer Turns { uint turns[]; };
    shared uint next;
    void main() {
      if (gl_LocalInvocationIndex == 0u) next = 0u;
      barrier();
      turns[gl_GlobalInvocationID.x] = 48u * gl_WorkGroupID.x + atomicAdd(next, 1u);
    })");
  std::vector<GLuint> in_order(std::size_t{kGroups} * kThreads);
  std::iota(in_order.begin(), in_order.end(), 0);
  std::vector<GLuint> last = in_order;
  for (int run = 0; run < 2; ++run) {
    std::vector<GLuint> turns(in_order.size());
    const Buffer buffer(turns.size() * sizeof(GLuint));
    buffer.bind(0);
    glUseProgram(program.get());
    glDispatchCompute(kGroups, 1, 1);
    buffer.read(turns.data(), buffer.size());
    EXPECT_TRUE(std::ranges::is_permutation(turns, in_order));
    EXPECT_NE(turns, std::exchange(last, turns));
  }
}

TEST(StrictDriver, ReportsProgramsThatSomeDriverMayRefuse) {
  const auto with_blocks = [](int count, const std::string& type) {
    std::string blocks = "layout(local_size_x = 1) in; layout(r32f) uniform imageBuffer image;\n",
                sum = "0.0";
    for (int k = 0; k < count; ++k) {
      blocks += std::string("layout(std430) buffer B") + char('0' + k) + " { " + type + " v" + char('0' + k) +
                "; };\n";
      sum += std::string(" + v") + char('0' + k);
    }
    return complaints_about(
        [&] { link_compute(blocks + "void main() { imageStore(image, 0, vec4(" + sum + ")); }"); });
  };
  EXPECT_EQ(with_blocks(7, "float"), "");
  EXPECT_THAT(with_blocks(8, "float"), testing::HasSubstr("9 storage blocks and images"));
  EXPECT_THAT(with_blocks(1, "double"), testing::HasSubstr("float64"));
}

TEST(ContextsWithGpu, AThreadsContextEndsWithItAndItsSerialIsNotReused) {
  require_device();
  const int before = gl_spy::open_headless_contexts();
  std::array<std::size_t, 2> serials{};
  for (std::size_t& serial : serials) {
    std::jthread([&] {
      require_device();
      serial = thread_serial();
      EXPECT_EQ(gl_spy::open_headless_contexts(), before + 1);
    }).join();
  }
  EXPECT_EQ(gl_spy::open_headless_contexts(), before);
  EXPECT_NE(serials[0], serials[1]);
}

}  // namespace
}  // namespace sombrero::gl
