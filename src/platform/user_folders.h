#pragma once

// The system's standard folders for a user's files. They may not exist yet.

#include <filesystem>
#include <optional>
#include <vector>

namespace sombrero::platform {

std::optional<std::filesystem::path> home_folder();

/// The user's Desktop, Documents, Downloads, Pictures and Videos folders, where the system defines them.
std::vector<std::filesystem::path> personal_folders();
/// The roots of the file system: "/", or the drives.
std::vector<std::filesystem::path> root_folders();

std::filesystem::path user_config_folder();
std::filesystem::path user_data_folder();
/// For state that a program keeps between runs.
std::filesystem::path user_state_folder();

/// Creates the missing folders of this path, accessible only to their owner. Errors are ignored, since they
/// are reported when a file is written there.
void create_private_folders(const std::filesystem::path& folder);

}  // namespace sombrero::platform
