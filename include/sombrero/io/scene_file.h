#pragma once

#include "sombrero/core/scene.h"
#include "sombrero/io/files.h"

namespace sombrero::io {

/// The version of scene files and saved runs. Raise it when this program would misread what a later one
/// writes.
inline constexpr int kFormatVersion = 3;
/// Throws InputError, starting with `place`, unless this version can be read.
void check_format_version(double version, std::string_view place);

/// Whether the text is non-empty TOML, which a table never is.
bool is_scene_text(std::string_view text);

/// The defaults under which a file of that version was written.
Scene default_scene_of(int version);

/// Reads TOML. A file that states its version keeps that version's defaults. Errors are InputError and start
/// with `source` and the line.
Scene parse_scene(std::string_view text, std::string_view source);

/// Lists the settings that differ from the defaults. parse_scene() reads it back exactly.
std::string scene_to_toml(const Scene& scene);
/// Lists every setting, as a saved run does.
std::string scene_to_complete_toml(const Scene& scene);

std::vector<std::string> preset_names();
std::optional<Scene> find_preset(std::string_view name);

}  // namespace sombrero::io
