#include "io/scene/catalogue.h"

#include <gtest/gtest.h>

#include "sombrero/io/scene_file.h"

namespace sombrero::test {
namespace {

TEST(PresetDescriptions, EachFindsItsOwnPreset) {
  for (const std::string& name : io::preset_names()) {
    const std::optional<Scene> preset = io::find_preset(name);
    EXPECT_TRUE(preset && io::find_preset_described_as(preset->description) == preset) << name;
  }
  EXPECT_FALSE(io::find_preset_described_as("A"));
}

}  // namespace
}  // namespace sombrero::test
