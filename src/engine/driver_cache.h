#pragma once

// A cache of measurements of the current GPU driver, kept in the user's state folder. Each card and driver
// version has its own file. If the file cannot be read or written, the measurements are repeated.

#include <string>

namespace sombrero {

/// Empty if nothing is known. Keys are letters, digits and underscores.
std::string read_driver_cache(const std::string& key);
void write_driver_cache(const std::string& key, std::string value);
/// The cache file's path, for messages.
std::string driver_cache_path();

}  // namespace sombrero
