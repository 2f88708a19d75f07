#include "sombrero/io/scene_file.h"

#include <toml++/toml.h>

#include <map>
#include <sstream>

#include "io/scene/bounded_toml.h"
#include "sombrero/core/errors.h"
#include "sombrero/core/setting_text.h"

namespace sombrero::io {
namespace {

constexpr std::string_view kVersionKey = "format_version";
constexpr std::size_t kMostGalaxies = 65535;

/// No setting has a longer key. A table this deep is reported as unknown, which bounds the recursion.
constexpr std::size_t kMaxKeyLength = 200;

bool is_list(std::string_view key) {
  return key == "galaxy" || key == "body" || key == "potential" || key == "file";
}

/// [[galaxy]] may also be written [galaxy] when there is one.
std::vector<const toml::node*> entries_of(const toml::node* list) {
  std::vector<const toml::node*> entries;
  if (list != nullptr && list->is_array()) {
    for (const toml::node& entry : *list->as_array()) entries.push_back(&entry);
  } else if (list != nullptr) {
    entries.push_back(list);
  }
  return entries;
}

/// A value as the command line would give it, so that both go through one set of checks.
std::string as_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* integer = node.as_integer()) return fmt::format("{}", integer->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (!node.is_array()) return "a date or table";
  std::string joined;
  for (const toml::node& entry : *node.as_array()) joined += (joined.empty() ? "" : ", ") + as_text(entry);
  return fmt::format("[{}]", joined);
}

/// Finds keys without a linear search, since a scene may list thousands of bodies.
class SettingIndex {
 public:
  explicit SettingIndex(Scene& scene) : settings_(settings_of(scene)) {
    for (const Setting& setting : settings_) by_key_[setting.key] = &setting;
  }
  [[nodiscard]] const Setting& at(std::string_view key) const {
    const auto found = by_key_.find(key);
    return found != by_key_.end() ? *found->second : find_setting(settings_, key);
  }

 private:
  std::vector<Setting> settings_;
  std::map<std::string_view, const Setting*> by_key_;
};

void read_node(const toml::node& node, const std::string& key, const SettingIndex& settings,
               std::string_view source) {
  if (is_list(key)) {
    int number = 0;
    for (const toml::node* entry : entries_of(&node))
      read_node(*entry, fmt::format("{}.{}", key, ++number), settings, source);
  } else if (const toml::table* table = node.as_table(); table != nullptr && key.size() < kMaxKeyLength) {
    for (const auto& [name, value] : *table)
      read_node(value, key + (key.empty() ? "" : ".") + std::string(name.str()), settings, source);
  } else {
    try {
      assign(settings.at(key), as_text(node));
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", source, node.source().begin.line, error.what());
    }
  }
}

std::string toml_value(const Setting& setting) {
  std::string text = text_of(setting);
  if (!std::holds_alternative<std::string*>(setting.value) &&
      !std::holds_alternative<Choice>(setting.value) && text != "auto") {
    // TOML's integers have 64 bits, and a float this large may print without an exponent.
    return text.size() > 18 && text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
  }
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

/// Text copied from a web page may have no-break spaces and a code fence. Line numbers are preserved.
std::string without_paste_marks(std::string_view pasted) {
  std::string text;
  for (std::size_t i = 0; i < pasted.size(); ++i) {
    if ((i == 0 || pasted[i - 1] == '\n') && pasted.substr(i).starts_with("```")) text += '#';
    const bool is_no_break_space = pasted.substr(i).starts_with("\xC2\xA0");
    text += is_no_break_space ? ' ' : pasted[i];
    if (is_no_break_space) ++i;
  }
  return text;
}

/// Valid TOML is parsed unchanged, so that its strings stay exact.
toml::table parse_toml(std::string_view text) {
  try {
    return parse_bounded_toml(text);
  } catch (const toml::parse_error&) {
    if (text.find("```") == std::string_view::npos && text.find("\xC2\xA0") == std::string_view::npos) throw;
    return parse_bounded_toml(without_paste_marks(text));
  }
}

std::string toml_of(const Scene& scene, bool with_defaults) {
  Scene given = scene;
  Scene plain;
  plain.galaxies.resize(scene.galaxies.size());
  plain.bodies.resize(scene.bodies.size());
  plain.potentials.resize(scene.potentials.size());
  plain.files.resize(scene.files.size());
  const std::vector<Setting> settings = settings_of(given);
  const std::vector<Setting> defaults = settings_of(plain);

  std::string top = fmt::format("{} = {}\n", kVersionKey, kFormatVersion);
  std::string lists;
  std::string open_entry;
  for (std::size_t i = 0; i < settings.size(); ++i) {
    std::string_view key = settings[i].key;
    const std::string_view head = key.substr(0, key.find('.'));
    if (is_list(head)) {
      const std::string_view entry = key.substr(0, key.find('.', head.size() + 1));
      if (entry != open_entry) lists += fmt::format("\n[[{}]]\n", head);
      open_entry = entry;
      key.remove_prefix(entry.size() + 1);
    }
    if (with_defaults || key == "kind" || text_of(settings[i]) != text_of(defaults[i]))
      (is_list(head) ? lists : top) += fmt::format("{} = {}\n", key, toml_value(settings[i]));
  }
  return top + lists;
}

}  // namespace

Scene default_scene_of(int version) {
  Scene scene;
  if (version < 3) {
    scene.integrator = Integrator::leapfrog;
    scene.friction = false;
    scene.orbit.model = OrbitModel::point_masses;
    scene.gas.model = GasModel::off;
  }
  return scene;
}

void check_format_version(double version, std::string_view place) {
  if (version > kFormatVersion) {
    throw InputError(
        "{}: it has format version {:g}, and this Sombrero reads up to version {}; open it with a newer one",
        place, version, kFormatVersion);
  }
  if (!(version >= 1) || version != std::floor(version))
    throw InputError("{}: its format version should be from 1 to {}", place, kFormatVersion);
}

bool is_scene_text(std::string_view text) {
  try {
    return !parse_toml(text).empty();
  } catch (const toml::parse_error&) {
    return false;
  }
}

Scene parse_scene(std::string_view text, std::string_view source) {
  toml::table root;
  try {
    root = parse_toml(text);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: {}. A scene is TOML: key = value, with words in quotes and a point for decimals",
                     source, error.source().begin.line, error.description());
  }
  double version = kFormatVersion;
  if (const toml::node* stated = root.get(kVersionKey)) {
    version = parse_number(as_text(*stated)).value_or(0);
    check_format_version(version, fmt::format("{}:{}", source, stated->source().begin.line));
    root.erase(kVersionKey);
  }
  Scene scene = default_scene_of(static_cast<int>(version));
  scene.galaxies.resize(entries_of(root.get("galaxy")).size());
  scene.bodies.resize(entries_of(root.get("body")).size());
  scene.potentials.resize(entries_of(root.get("potential")).size());
  scene.files.resize(entries_of(root.get("file")).size());
  if (scene.galaxies.size() > kMostGalaxies)
    throw InputError("{}: a scene holds at most {} galaxies", source, kMostGalaxies);
  read_node(root, "", SettingIndex(scene), source);
  // Before version 3, a dt was never shortened because a preset's physics had been changed.
  if (version < 3 && scene.stepping == Stepping::automatic && scene.dt && !scene.gas.flows() &&
      scene.integrator != Integrator::hermite)
    scene.stepping = Stepping::fixed;
  return scene;
}

std::string scene_to_toml(const Scene& scene) { return toml_of(scene, false); }

std::string scene_to_complete_toml(const Scene& scene) { return toml_of(scene, true); }

}  // namespace sombrero::io
