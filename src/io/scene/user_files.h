#pragma once

// The folders for a user's own settings and presets.

#include <optional>
#include <vector>

#include "sombrero/core/scene.h"
#include "sombrero/io/files.h"

namespace sombrero::io {

// These may not exist yet.
Path config_folder();
Path data_folder();
Path state_folder();

std::vector<std::string> saved_preset_names();
/// Empty if the user has no preset of this name.
std::optional<Path> find_saved_preset(std::string_view name);
/// Replaces a saved preset of that name. Throws InputError if the name is a built-in preset's, or is not
/// a valid file name.
Path save_preset(std::string_view name, const Scene& scene);

}  // namespace sombrero::io
