#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "compute/gl/array_layout.glsl.h"
#include "compute/gl/context.h"
#include "compute/gl/program.h"
#include "platform/embedded.h"
#include "sombrero/core/errors.h"

namespace sombrero::gl {
namespace {

// The spy reports a program beyond the limits as an error.
TEST(ShadersWithGpu, EveryComputeVariantCompilesWithinTheGuaranteedLimits) {
  require_device();
  for (const EmbeddedFile& file : embedded_shaders()) {
    if (!file.name.ends_with(".comp")) continue;
    for (const Macros& macros : shader_variants(file.name)) {
      const int errors = reported_errors();
      EXPECT_NO_THROW(Program({file.name}, macros)) << file.name;
      EXPECT_EQ(reported_errors(), errors) << file.name;
    }
  }
}

TEST(ShadersWithGpu, OnlyDeclaredVariantsCanBeBuilt) {
  EXPECT_EQ(shader_variants("gravity/direct/direct.comp").size(), 16U);
  EXPECT_THROW(shader_text("gravity/blur/brick_far.comp", {{"DIM", 4}}), Failure);
  EXPECT_THROW(shader_text("gravity/blur/brick_far.comp", {}), Failure);
  EXPECT_NO_THROW(shader_text("physics/energy.comp", {{"STAGE", "TOTAL"}}));
  EXPECT_THROW(shader_text("physics/energy.comp", {{"STAGE", "TOTALS"}}), Failure);
  EXPECT_THROW(shader_text("physics/energy.comp", {{"STAGE", 1}}), Failure);
}

TEST(ShadersWithGpu, AUniformThatDoesNotExistIsAnError) {
  require_device();
  Program kick({"compute/combine.comp"}, {{"DRIFT", 0}});
  EXPECT_THAT([&] { kick.set("step_lenght", 1.0); },
              testing::ThrowsMessage<Failure>(
                  testing::HasSubstr("no uniform named 'step_lenght' in compute/combine.comp")));
  EXPECT_NO_THROW(kick.set("drift_length", 1.0));  // which only the other variant uses

  Program dust({"render/dust.vert", "render/dust.geom", "render/dust.frag"});
  EXPECT_NO_THROW(dust.set("periodic", 1));  // from an included file
  EXPECT_THROW(dust.set("gain", 1.0), Failure);
}

TEST(ShadersWithGpu, ADeletedProgramIsNotLeftInUse) {
  require_device();
  Program({"compute/pulse.comp"}).use();
  GLint in_use = -1;
  glGetIntegerv(GL_CURRENT_PROGRAM, &in_use);
  EXPECT_EQ(in_use, 0);
}

TEST(ShadersWithGpu, ALongDispatchIsSplitIntoRows) {
  require_device();
  constexpr std::size_t kGroups = 65'538;  // three rows, and the work extends into the last
  constexpr std::size_t kCount = kGroups / 3 * 2 * kGroupSize + 1000;
  static_assert(kGroups > 2 * std::size_t{kGroupsPerRow} && kGroups <= 3 * std::size_t{kGroupsPerRow});
  std::vector<glm::vec4> records(kCount + 1, glm::vec4(1));  // over 128 MiB
  const TexelBuffer values(GL_RGBA32F, records.size(), records.data());
  const Buffer finite_check(sizeof(gpu::FiniteCheck));
  for (const GLuint unit : {gpu::kBaseImage, gpu::kSlopeImage, gpu::kResultImage}) values.bind(unit);
  finite_check.bind(gpu::kFiniteCheckBuffer);
  Program({"compute/combine.comp"}, {{"DRIFT", 0}})
      .set("count", kCount)
      .set("result_limit", 9.0)
      .set("scale", 2.0)
      .set("step_length", 3.0)
      .run_groups(kGroups);
  values.buffer().read(records.data(), values.buffer().size());
  // The pass works in place, so a skipped record stays 1, and a record that is processed twice becomes 25.
  EXPECT_EQ(std::ranges::count(records, glm::vec4(5, 5, 5, 1)), std::ptrdiff_t{kCount});
  EXPECT_EQ(records.back(), glm::vec4(1));
}

}  // namespace
}  // namespace sombrero::gl
