#pragma once

#include "sombrero/core/scene.h"
#include "sombrero/io/files.h"

namespace sombrero::io {

/// Reads TOML. Errors are InputError and start with `source` and the line.
Scene parse_scene(std::string_view text, std::string_view source);

/// Lists the settings that differ from the defaults. parse_scene() reads it back exactly.
std::string scene_to_toml(const Scene& scene);

std::vector<std::string> preset_names();
std::optional<Scene> find_preset(std::string_view name);

}  // namespace sombrero::io
