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

std::filesystem::path user_config_folder() { return known_folder(FOLDERID_RoamingAppData).value_or("."); }
std::filesystem::path user_data_folder() { return user_config_folder(); }
std::filesystem::path user_state_folder() { return known_folder(FOLDERID_LocalAppData).value_or("."); }

// Those of the profile are private already, and hand that down.
void create_private_folders(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
}

}  // namespace sombrero::platform
