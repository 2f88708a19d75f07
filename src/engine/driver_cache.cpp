#include "engine/driver_cache.h"

#include "compute/gl/context.h"
#include "io/scene/settings_file.h"
#include "io/scene/user_files.h"
#include "sombrero/core/errors.h"

namespace sombrero {

std::string driver_cache_path() {
  const std::size_t hash = std::hash<std::string>()(gl::require_device().driver());
  return (io::state_folder() / fmt::format("gpu-{:016x}.toml", hash)).string();
}

std::string read_driver_cache(const std::string& key) {
  std::string value;
  io::read_settings(driver_cache_path(), {Setting{.key = key, .value = &value}});
  return value;
}

void write_driver_cache(const std::string& key, std::string value) {
  std::string driver = gl::require_device().driver();
  try {
    io::write_settings(driver_cache_path(),
                       {Setting{.key = "driver", .value = &driver}, Setting{.key = key, .value = &value}});
  } catch (const std::runtime_error&) {
    return;  // if the folder is read-only, the next run just measures again
  }
}

}  // namespace sombrero
