#include "compute/gl/shared_header.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <sstream>

#include "compute/gl/context.h"
#include "compute/gl/program.h"
#include "gravity/blur/gpu/brick_layout.glsl.h"
#include "physics/hosts/host_layout.glsl.h"
#include "render/render_layout.glsl.h"
#include "sombrero/core/errors.h"
#include "stepping/leapfrog_layout.glsl.h"
#include "stepping/rkn8_layout.glsl.h"

namespace sombrero::gl {
namespace {

/// The GLSL translation, normalised to one space after each word.
std::string translated(const std::string& header) {
  std::istringstream words(HeaderTranslator().as_glsl(header));
  std::string text;
  for (std::string word; words >> word;) text += word + ' ';
  return text;
}

TEST(SharedHeader, StructsAndConstantsBecomeGlsl) {
  EXPECT_EQ(translated("#pragma once\n#include <array>\nnamespace a::b {\n"
                       "struct S {  // a static enum\n"
                       "  std::array<glm::vec2, b::kN + 1> table;\n"
                       "  std::array<std::uint8_t, 4> tint;\n"
                       "};\n"
                       "inline constexpr std::uint32_t kMost = 8U;\n"
                       "}  // namespace a::b\n"),
            "struct S { vec2[ kN + 1] table; uint tint; }; const uint kMost = 8U; ");
}

TEST(SharedHeader, FunctionsTakeTheirParametersByValue) {
  EXPECT_EQ(translated("inline bool f(const glm::vec2& v, int n) { return v.x > 0 && (n & 1) == 1; }\n"),
            "bool f(const vec2 v, int n) { return v.x > 0 && (n & 1) == 1; } ");
}

TEST(SharedHeader, IntegersAreNumberedAsInCpp) {
  EXPECT_EQ(
      translated("inline constexpr int kFirst = 4;\nenum A { kA, kB = kFirst, kC, };\nenum B { kD };\n"),
      "#define kFirst 4 #define kA 0 #define kB 4 #define kC 5 #define kD 0 ");
  EXPECT_THROW(translated("constexpr int kSum = 1 + 2;\n"), Failure);
  EXPECT_THROW(translated("enum A { kA = kUnknown };\n"), Failure);
}

/// Queries the driver for a property of a member of the current program's storage blocks.
std::size_t buffer_property(const char* member, GLenum property) {
  GLint program = 0, value = 0;
  glGetIntegerv(GL_CURRENT_PROGRAM, &program);
  const GLuint index = glGetProgramResourceIndex(program, GL_BUFFER_VARIABLE, member);
  if (index == GL_INVALID_INDEX) throw Failure("no storage block has {}", member);
  glGetProgramResourceiv(program, GL_BUFFER_VARIABLE, index, 1, &property, 1, nullptr, &value);
  return value;
}

// GLSL never packs tighter than C++, so if the last member's offset or the stride is right, all offsets are.
void expect_array_layout(const char* member, std::size_t offset, std::size_t stride) {
  EXPECT_EQ(buffer_property(member, GL_OFFSET), offset) << member;
  EXPECT_EQ(buffer_property(member, GL_TOP_LEVEL_ARRAY_STRIDE), stride) << member;
}

TEST(SharedHeaderWithGpu, TheDriverLaysOutThePyramidAsCppDoes) {
  using gpu::Brick, gpu::LevelWork, gpu::PyramidStatus, gpu::PyramidWork, pyramid::Level, pyramid::Remainder;
  require_device();
  const Program program({"gravity/blur/brick_pairs.comp"}, {{"DIM", 3}, {"NEWTONIAN", 1}, {"MIXED", 0}});
  program.use();
  // Mesa 22 lists no later member.
  expect_array_layout("bricks[0].neighbour[0]", offsetof(Brick, neighbour), sizeof(Brick));
  expect_array_layout("weights[0].remainders[1].at_zero",
                      offsetof(Level, remainders) + sizeof(Remainder) + offsetof(Remainder, at_zero),
                      sizeof(Level));
  EXPECT_EQ(buffer_property("status.paired", GL_OFFSET), offsetof(PyramidStatus, paired));
  EXPECT_EQ(buffer_property("pairs.groups[0]", GL_OFFSET), offsetof(PyramidWork, pairs));
  expect_array_layout("levels[0].padding", offsetof(PyramidWork, levels) + offsetof(LevelWork, padding),
                      sizeof(LevelWork));
}

TEST(SharedHeaderWithGpu, TheDriverLaysOutTheOtherStructsAsCppDoes) {
  require_device();
  const Program hosts({"physics/host_forces.comp"},
                      {{"STAGE", "ACCELERATE"}, {"FREE", "ANY"}, {"ACTIVE", 0}});
  hosts.use();
  expect_array_layout("parts[0].low", offsetof(gpu::Sum, low), sizeof(gpu::Sum));
  expect_array_layout("hosts[0].compactness", offsetof(gpu::HostRecord, compactness),
                      sizeof(gpu::HostRecord));
  expect_array_layout("formulas[0].table", offsetof(gpu::Float32Formula, table), sizeof(gpu::Float32Formula));

  const Program orbits({"stepping/rkn8.comp"});
  orbits.use();
  EXPECT_EQ(buffer_property("counts.steps", GL_OFFSET), offsetof(gpu::OrbitCounts, steps));

  const Program combine({"compute/combine.comp"}, {{"DRIFT", 0}});
  combine.use();
  EXPECT_EQ(buffer_property("finite_check.diverged", GL_OFFSET), offsetof(gpu::FiniteCheck, diverged));

  const Program clock({"stepping/advance_clock.comp"}, {{"STAGE", "ADVANCE"}});
  clock.use();
  EXPECT_EQ(buffer_property("next.free_host_is_due", GL_OFFSET), offsetof(gpu::StepClock, free_host_is_due));
  EXPECT_EQ(buffer_property("schedule.first[0]", GL_OFFSET), offsetof(gpu::Schedule, first));
  EXPECT_EQ(buffer_property("diverged", GL_OFFSET), offsetof(gpu::WakeHeader, diverged));

  const Program splat({"render/splat.comp"});
  splat.use();
  expect_array_layout("styles[0].traits", offsetof(render::Style, traits), sizeof(render::Style));
}

}  // namespace
}  // namespace sombrero::gl
