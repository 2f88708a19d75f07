// The scenes of presets/, which are compiled in.

#include "io/scene/catalogue.h"

#include <fmt/format.h>

#include <algorithm>

#include "platform/embedded.h"
#include "sombrero/io/scene_file.h"

namespace sombrero::io {
namespace {

constexpr std::string_view kEnding = ".toml";

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_presets())
    names.emplace_back(file.name.substr(0, file.name.size() - kEnding.size()));
  std::ranges::sort(names);
  return names;
}

std::optional<Scene> find_preset(std::string_view name) {
  for (const EmbeddedFile& file : embedded_presets()) {
    if (file.name == std::string(name).append(kEnding)) return parse_scene(file.text, file.name);
  }
  return std::nullopt;
}

std::optional<Scene> find_preset_described_as(std::string_view description) {
  for (const EmbeddedFile& file : embedded_presets()) {
    if (file.text.find(description) == std::string_view::npos) continue;
    if (Scene scene = parse_scene(file.text, file.name); scene.description == description) return scene;
  }
  return std::nullopt;
}

std::vector<CatalogueEntry> preset_catalogue() {
  std::vector<CatalogueEntry> entries = {
      {"sombrero-3d", "The Sombrero", "The Sombrero"},
      {"sombrero-2d", "The Sombrero", "The Sombrero in 2D"},
      {"sombrero-gas", "The Sombrero", "The Sombrero with gas"},
      {"sombrero-classic", "The Sombrero", "Toy Sombrero"},
      {"sombrero-classic-spiral", "The Sombrero", "Toy Sombrero: spiral"},
      {"sombrero-classic-ring", "The Sombrero", "Toy Sombrero: ring"},
      {"sombrero-classic-ellipse", "The Sombrero", "Toy Sombrero: ellipse"},
      {"milky-way", "Spiral galaxies", "The Milky Way"},
      {"barred-spiral", "Spiral galaxies", "Barred spiral"},
      {"spiral-gas", "Spiral galaxies", "Spiral with gas"},
      {"whirlpool", "Spiral galaxies", "The Whirlpool"},
      {"whirlpool-gas", "Spiral galaxies", "The Whirlpool with gas"},
      {"antennae", "Collisions", "The Antennae"},
      {"antennae-gas", "Collisions", "The Antennae with gas"},
      {"cartwheel", "Collisions", "The Cartwheel"},
      {"cartwheel-gas", "Collisions", "The Cartwheel with gas"},
      {"milky-way-andromeda", "Collisions", "Andromeda collision"},
      {"black-holes", "Collisions", "Two black holes"},
      {"sagittarius", "Collisions", "The Sagittarius stream"},
      {"plummer", "Star clusters and few bodies", "Plummer sphere"},
      {"collapse", "Star clusters and few bodies", "Cold collapse"},
      {"core-collapse", "Star clusters and few bodies", "Core collapse"},
      {"open-cluster", "Star clusters and few bodies", "Open cluster"},
      {"palomar-5", "Star clusters and few bodies", "Palomar 5's stream"},
      {"figure-eight", "Star clusters and few bodies", "Figure of eight"},
      {"pythagorean", "Star clusters and few bodies", "Pythagorean problem"},
      {"lcdm", "Universes", "Expanding universe"},
      {"cosmic-web", "Universes", "Cosmic web"},
      {"periodic-universe", "Universes", "Clumping in 2D"},
      {"classic-universe", "Universes", "One blur: clumping"},
      {"classic-collapse", "Universes", "One blur: collapse"},
  };
  for (const std::string& name : preset_names()) {
    if (std::ranges::count(entries, name, &CatalogueEntry::name) == 0)
      entries.push_back({name, "More scenes", name});
  }
  return entries;
}

std::string title_of(const std::string& name) {
  for (CatalogueEntry& entry : preset_catalogue()) {
    if (entry.name == name) return std::move(entry.title);
  }
  const Path path = name;
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

std::string preset_in_dimensions(std::string_view name, int dimensions) {
  if (!find_preset(name) || !(name.ends_with("-2d") || name.ends_with("-3d"))) return "";
  const std::string other = fmt::format("{}{}d", name.substr(0, name.size() - 2), dimensions);
  return find_preset(other) ? other : "";
}

}  // namespace sombrero::io
