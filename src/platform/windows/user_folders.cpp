#include "platform/user_folders.h"

#include "platform/windows/system.h"

// It needs windows.h first.
#include <shlobj.h>

namespace sombrero::platform {
namespace {

std::optional<std::filesystem::path> known_folder(const KNOWNFOLDERID& which) {
  PWSTR name = nullptr;
  const bool is_known = SHGetKnownFolderPath(which, 0, nullptr, &name) == S_OK;
  const std::unique_ptr<wchar_t, decltype(&CoTaskMemFree)> owner(name, CoTaskMemFree);
  return is_known ? std::optional<std::filesystem::path>(name) : std::nullopt;
}

}  // namespace

std::optional<std::filesystem::path> home_folder() { return known_folder(FOLDERID_Profile); }

std::vector<std::filesystem::path> personal_folders() {
  std::vector<std::filesystem::path> folders;
  for (const KNOWNFOLDERID* which :
       {&FOLDERID_Desktop, &FOLDERID_Documents, &FOLDERID_Downloads, &FOLDERID_Pictures, &FOLDERID_Videos}) {
    if (const std::optional<std::filesystem::path> folder = known_folder(*which)) folders.push_back(*folder);
  }
  return folders;
}

std::vector<std::filesystem::path> root_folders() {
  std::vector<std::filesystem::path> roots;
  const DWORD drives = GetLogicalDrives();
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    if (((drives >> (letter - 'A')) & 1U) != 0) roots.emplace_back(std::string{letter, ':', '\\'});
  }
  return roots;
}

std::filesystem::path user_config_folder() { return known_folder(FOLDERID_RoamingAppData).value_or("."); }
std::filesystem::path user_data_folder() { return user_config_folder(); }
std::filesystem::path user_state_folder() { return known_folder(FOLDERID_LocalAppData).value_or("."); }

// Folders in the user's profile are already private, and new ones inherit that.
void create_private_folders(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
}

}  // namespace sombrero::platform
