#include "io/scene/user_files.h"

#include <algorithm>

#include "platform/user_folders.h"
#include "sombrero/core/errors.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::io {
namespace {

Path path_of_preset(std::string_view name) {
  return data_folder() / "presets" / fmt::format("{}.toml", name);
}

bool is_valid_preset_name(std::string_view name) {
  return !name.empty() && name.front() != '.' && name.front() != '-' &&
         name.find('/') == std::string_view::npos;
}

}  // namespace

Path config_folder() { return platform::user_config_folder() / "sombrero"; }
Path data_folder() { return platform::user_data_folder() / "sombrero"; }
Path state_folder() { return platform::user_state_folder() / "sombrero"; }

std::vector<std::string> saved_preset_names() {
  std::vector<std::string> names;
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator(data_folder() / "presets", none)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

std::optional<Path> find_saved_preset(std::string_view name) {
  std::error_code missing;
  return is_valid_preset_name(name) && std::filesystem::exists(path_of_preset(name), missing)
             ? std::optional(path_of_preset(name))
             : std::nullopt;
}

Path save_preset(std::string_view name, const Scene& scene) {
  if (!is_valid_preset_name(name))
    throw InputError("a preset needs a name without '/' that does not start with '.' or '-', not '{}'", name);
  if (std::ranges::count(preset_names(), name) > 0)
    throw InputError("{} is a built-in preset; choose another name", name);
  Path path = path_of_preset(name);
  platform::create_private_folders(path.parent_path());
  write_file(path, scene_to_toml(scene));
  return path;
}

}  // namespace sombrero::io
