#pragma once

// How the built-in presets are presented.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sombrero/core/scene.h"

namespace sombrero::io {

struct CatalogueEntry {
  std::string name;
  std::string_view group;
  std::string title;
};

/// Every built-in preset, group by group, with the Sombreros first.
std::vector<CatalogueEntry> preset_catalogue();

/// The built-in preset with this description, which its file must spell without escapes. Only that one is
/// parsed.
std::optional<Scene> find_preset_described_as(std::string_view description);

/// The title of the preset with this name, or else the last component of the name as a path.
std::string title_of(const std::string& name);

/// The preset that models the same object in 2 or 3 dimensions, such as sombrero-2d for sombrero-3d. Empty if
/// there is none.
std::string preset_in_dimensions(std::string_view name, int dimensions);

}  // namespace sombrero::io
