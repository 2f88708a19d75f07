#include "fuzz.h"
#include "sombrero/io/scene_file.h"

void sombrero::fuzz::try_input(const std::string& bytes) {
  const Scene scene = io::parse_scene(io::plain_text(bytes, "fuzz"), "fuzz");
  try {
    require(io::parse_scene(io::scene_to_toml(scene), "written") == scene);
  } catch (const InputError&) {
    require(false);
  }
}
