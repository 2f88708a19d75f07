#include "platform/user_folders.h"

#include <sys/stat.h>

#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace sombrero::platform {
namespace {

/// Follows the XDG Base Directory Specification, which ignores a relative path.
std::filesystem::path xdg_folder(const char* variable, const char* in_home) {
  const char* const given = std::getenv(variable);
  if (given != nullptr && std::filesystem::path(given).is_absolute()) return given;
  return home_folder().value_or(".") / in_home;
}

}  // namespace

std::optional<std::filesystem::path> home_folder() {
  const char* const home = std::getenv("HOME");
  if (home == nullptr) return std::nullopt;
  return home;
}

// Desktops translate these names, and list them in user-dirs.dirs as XDG_DESKTOP_DIR="$HOME/Desktop".
std::vector<std::filesystem::path> personal_folders() {
  constexpr std::string_view kHome = "$HOME/";
  const std::filesystem::path home = home_folder().value_or(".");
  std::vector<std::filesystem::path> folders;
  for (const auto& [key, default_name] : {std::pair("XDG_DESKTOP_DIR", "Desktop"),
                                          {"XDG_DOCUMENTS_DIR", "Documents"},
                                          {"XDG_DOWNLOAD_DIR", "Downloads"},
                                          {"XDG_PICTURES_DIR", "Pictures"},
                                          {"XDG_VIDEOS_DIR", "Videos"}}) {
    std::string folder = default_name;
    std::ifstream list(user_config_folder() / "user-dirs.dirs");
    for (std::string line; std::getline(list, line);) {
      if (line.starts_with(key)) std::istringstream(line.substr(line.find('=') + 1)) >> std::quoted(folder);
    }
    if (folder.starts_with(kHome)) folder.erase(0, kHome.size());
    if (!folder.empty()) folders.push_back(home / folder);
  }
  return folders;
}

std::vector<std::filesystem::path> root_folders() { return {"/"}; }

std::filesystem::path user_config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }
std::filesystem::path user_data_folder() { return xdg_folder("XDG_DATA_HOME", ".local/share"); }
std::filesystem::path user_state_folder() { return xdg_folder("XDG_STATE_HOME", ".local/state"); }

void create_private_folders(const std::filesystem::path& folder) {
  std::filesystem::path so_far;
  for (const std::filesystem::path& part : folder) {
    so_far /= part;
    mkdir(so_far.c_str(), S_IRWXU);
  }
}

}  // namespace sombrero::platform
