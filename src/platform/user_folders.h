#pragma once

// Where the system has programs keep a user's things. None of these has to exist yet.

#include <filesystem>
#include <optional>
#include <vector>

namespace sombrero::platform {

std::optional<std::filesystem::path> home_folder();

/// Those of the user's Desktop, Documents, Downloads, Pictures and Videos that the system names.
std::vector<std::filesystem::path> personal_folders();
/// The roots of the file system: "/", or the drives.
std::vector<std::filesystem::path> root_folders();

std::filesystem::path user_config_folder();
std::filesystem::path user_data_folder();
/// For what a program notes for itself between runs.
std::filesystem::path user_state_folder();

/// Makes what is missing of this path, for its owner alone. A failure shows when a file is written there.
void create_private_folders(const std::filesystem::path& folder);

}  // namespace sombrero::platform
