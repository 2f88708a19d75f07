#include "io/scene/settings_file.h"

#include <toml++/toml.h>

#include <sstream>

#include "io/scene/bounded_toml.h"
#include "platform/user_folders.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

toml::table table_in(const Path& path) {
  std::error_code missing;
  return std::filesystem::exists(path, missing) ? parse_bounded_toml(read_text_file(path)) : toml::table();
}

std::string text_in(const toml::node& node) {
  if (node.is_string()) return node.value_or(std::string());
  if (node.is_boolean()) return node.value_or(false) ? "true" : "false";
  return node.is_number() ? fmt::format("{}", node.value_or(0.0)) : "";
}

}  // namespace

std::vector<std::string> read_settings(const Path& path, const std::vector<Setting>& settings) {
  toml::table table;
  try {
    table = table_in(path);
  } catch (const std::runtime_error& error) {
    return {fmt::format("{}: {}; the usual settings apply", path.string(), error.what())};
  }
  std::vector<std::string> problems;
  for (const Setting& setting : settings) {
    try {
      if (const toml::node* const node = table.get(setting.key)) assign(setting, text_in(*node));
    } catch (const InputError& error) {
      problems.push_back(fmt::format("{}: {}", path.string(), error.what()));
    }
  }
  return problems;
}

void write_settings(const Path& path, const std::vector<Setting>& settings) {
  toml::table table;
  try {
    table = table_in(path);
  } catch (const toml::parse_error&) {
    std::filesystem::rename(path, unused_path(path.string() + ".unreadable"));
  }
  for (const Setting& setting : settings) {
    if (const auto* const flag = std::get_if<bool*>(&setting.value)) {
      table.insert_or_assign(setting.key, **flag);
    } else if (const auto* const integer = std::get_if<std::int64_t*>(&setting.value)) {
      table.insert_or_assign(setting.key, **integer);
    } else if (const auto* const number = std::get_if<double*>(&setting.value)) {
      table.insert_or_assign(setting.key, **number);
    } else {
      table.insert_or_assign(setting.key, text_of(setting));
    }
  }
  std::ostringstream text;
  text << table << '\n';
  platform::create_private_folders(path.parent_path());
  write_file(path, text.str());
}

}  // namespace sombrero::io
