#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "compute/gl/context.h"
#include "engine/methods.h"

namespace sombrero::cli {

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
