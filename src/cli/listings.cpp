// The commands that list what there is, and take no scene.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "compute/gl/context.h"
#include "engine/methods.h"
#include "io/scene/user_files.h"
#include "sombrero/core/setting_text.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::cli {

void presets(const Options& /*options*/, Json& json, std::string& text) {
  const auto list = [&](const std::string& name, const std::string& description) {
    json["presets"].push_back({{"name", name}, {"description", description}});
    text += fmt::format("{:<25} {}\n", name, description);
  };
  for (const std::string& name : io::preset_names()) list(name, io::find_preset(name)->description);
  for (const std::string& name : io::saved_preset_names()) list(name, "Saved from the window");
}

// The text is a Markdown table, which docs/scene-keys.md holds.
void keys(const Options& /*options*/, Json& json, std::string& text) {
  Scene scene;
  scene.galaxies.resize(1);
  scene.bodies.resize(1);
  scene.potentials.resize(1);
  scene.files.resize(1);
  text = "| Key | Default | Galactic unit | Values | Meaning |\n|---|---|---|---|---|\n";
  for (const Setting& setting : settings_of(scene)) {
    std::string key = setting.key;
    if (const std::size_t number = key.find(".1."); number != std::string::npos) key.erase(number, 2);
    const std::string unit = unit_label(setting.quantity, scene.units);
    json["keys"].push_back({{"key", key},
                            {"default", text_of(setting)},
                            {"unit", unit},
                            {"values", describe_values(setting)},
                            {"help", setting.help}});
    text += fmt::format("| `{}` | {} | {} | {} | {} |\n", key, text_of(setting), unit,
                        describe_values(setting), setting.help);
  }
}

void devices(const Options& /*options*/, Json& json, std::string& text) {
  json = {{"cpu", describe_device(Device::cpu)}, {"gpus", Json::array()}};
  text = fmt::format("cpu    {}\n", describe_device(Device::cpu));
  const std::vector<gl::DeviceInfo> found = gl::list_devices();
  for (std::size_t number = 0; number < found.size(); ++number) {
    const gl::DeviceInfo& device = found[number];
    json["gpus"].push_back({{"number", number},
                            {"name", device.renderer},
                            {"opengl", device.version},
                            {"software", device.is_software},
                            {"usable", device.is_usable},
                            {"draws", device.can_draw()}});
    const char* const limit = device.can_draw() ? ": it draws, but below OpenGL 4.3 is not usable for physics"
                                                : ": below OpenGL 3.3, so not usable";
    text += fmt::format("gpu {:<2} {}{}{}\n", number, device.driver(),
                        device.is_software ? ": a software renderer" : "", device.is_usable ? "" : limit);
  }
  text += found.empty() ? "No OpenGL driver was found.\n"
                        : "--gpu takes a number or part of a name; the default is 0.\n";
}

}  // namespace sombrero::cli
