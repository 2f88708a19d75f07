#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "sombrero/cli/commands.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::cli {

void presets(const Options& /*options*/, Json& json, std::string& text) {
  for (const std::string& name : io::preset_names()) {
    const std::string description = io::find_preset(name)->description;
    json["presets"].push_back({{"name", name}, {"description", description}});
    text += fmt::format("{:<26}{}\n", name, description);
  }
}

}  // namespace sombrero::cli
