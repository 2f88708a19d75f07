#include "engine/preset_step.h"

#include "io/scene/catalogue.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

/// These settings choose the random sample or the numerical method, and do not change the equations.
bool leaves_physics_alone(std::string_view key) {
  constexpr std::array<std::string_view, 15> kKeys = {
      "particles",     "seed",      "method",      "device",    "integrator",
      "close_pairs",   "grid",      "refinement",  "theta",     "tolerance",
      "step_accuracy", "backwards", "collisional", "gas.model", "step_tolerance"};
  return std::ranges::count(kKeys, key) > 0 || key.ends_with(".name") || key.ends_with(".observed_speed");
}

std::vector<std::string> physics_of(Scene scene) {
  std::vector<std::string> values;
  for (const Setting& setting : settings_of(scene)) {
    if (setting.effect != Effect::redraws && !leaves_physics_alone(setting.key))
      values.push_back(text_of(setting));
  }
  return values;
}

}  // namespace

bool has_outdated_preset_step(const Scene& scene) {
  // The step is part of blur-classic's physics: its image spreads once per step, and its kicks are what the
  // preset demonstrates.
  if (!scene.dt || scene.description.empty() || scene.method == Method::blur_classic) return false;
  const std::optional<Scene> preset = io::find_preset_described_as(scene.description);
  return preset && preset->dt == scene.dt && (scene.external || physics_of(scene) != physics_of(*preset));
}

}  // namespace sombrero
