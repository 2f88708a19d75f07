#include <gtest/gtest.h>

#include "sombrero/core/embedded.h"
#include "sombrero/core/errors.h"
#include "sombrero/gl/context.h"
#include "sombrero/gl/program.h"

namespace sombrero::gl {
namespace {

TEST(ShadersWithGpu, EveryComputeVariantCompilesOnThisDriver) {
  require_device();
  for (const EmbeddedFile& file : embedded_shaders()) {
    if (!file.name.ends_with(".comp")) continue;
    for (const Macros& macros : shader_variants(file.name))
      EXPECT_NO_THROW(Program({file.name}, macros)) << file.name;
  }
}

TEST(ShadersWithGpu, OnlyDeclaredVariantsCanBeBuilt) {
  EXPECT_EQ(shader_variants("direct.comp").size(), 8U);
  EXPECT_THROW(shader_source("brick_far.comp", {{"DIM", 4}}), Failure);
}

TEST(ShadersWithGpu, ADispatchTooLongForOneAxisIsFolded) {
  require_device();
  constexpr std::size_t kCount = 1000;
  const std::vector<glm::vec4> ones(kCount, glm::vec4(1));
  const Buffer input(kCount * sizeof(glm::vec4), ones.data());
  const Buffer output(input.size());
  input.bind(0);
  input.bind(1);
  output.bind(2);
  Program({"combine.comp"}).set("count", kCount).set("scale", 2.0).set("step_length", 3.0).run_groups(70'000);
  std::vector<glm::vec4> result(kCount);
  output.read(result.data(), output.size());
  EXPECT_EQ(result.back(), glm::vec4(5, 5, 5, 1));
}

}  // namespace
}  // namespace sombrero::gl
