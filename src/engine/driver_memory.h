#pragma once

// What has been measured about the present GPU driver, kept in the user's state folder. Another card or
// version of the driver starts afresh. It is only a cache: a file that cannot be read or written is measured
// again.

#include <string>

namespace sombrero {

/// Empty if nothing is known. Keys are letters, digits and underscores.
std::string recall_about_driver(const std::string& key);
void remember_about_driver(const std::string& key, std::string value);
/// The file, for a message.
std::string driver_memory_path();

}  // namespace sombrero
