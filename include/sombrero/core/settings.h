#pragma once

// Each scene setting is described once, here. Scene files, --set, validation, the window's widgets and the
// reference page all derive from this list.

#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "sombrero/core/scene.h"

namespace sombrero {

/// What changing a setting does to a running simulation.
enum class Effect { regenerates, acts_at_once, redraws };

enum class Quantity { none, length, mass, speed, time, rate, acceleration, angle, angular_speed };

struct Range {
  double min = -1e300;
  double max = 1e300;
  bool excludes_min = false;
};

struct Choice {
  std::span<const std::string_view> names;
  std::function<std::size_t()> get;
  std::function<void(std::size_t)> set;
};

/// A setting points into the scene that it was listed from, and is valid until that scene's lists grow or
/// shrink.
struct Setting {
  std::string key;  // dotted, with lists counted from 1: galaxy.2.disc.mass
  std::variant<double*, std::optional<double>*, std::int64_t*, bool*, std::optional<bool>*, Vec3*,
               std::string*, Choice>
      value;
  std::string_view help;
  Quantity quantity = Quantity::none;
  Range range;
  Effect effect = Effect::regenerates;
  std::string label = {};             // in plain words, for a form
  std::string_view table_label = {};  // the label of its table within a galaxy, such as "Dark halo"
  bool applies = true;                // false while other settings leave it with no effect
};

std::vector<Setting> settings_of(Scene& scene);

/// The keys that the command line also takes as --KEY.
std::vector<std::string> keys_with_options();

}  // namespace sombrero
