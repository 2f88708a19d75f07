#pragma once

// A flat TOML file of settings that do not belong to a scene, such as the window's preferences.

#include "sombrero/core/settings.h"
#include "sombrero/io/files.h"

namespace sombrero::io {

/// Assigns the values in the file, if it exists. Returns a message for each value that was rejected.
std::vector<std::string> read_settings(const Path& path, const std::vector<Setting>& settings);

/// Preserves unknown keys, which may belong to a later version. A file that is not valid TOML is renamed.
void write_settings(const Path& path, const std::vector<Setting>& settings);

}  // namespace sombrero::io
