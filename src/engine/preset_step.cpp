#include "engine/preset_step.h"

#include "sombrero/core/setting_text.h"
#include "sombrero/io/scene_file.h"

namespace sombrero {
namespace {

const Scene* preset_described_as(const std::string& description) {
  static const std::vector<Scene> presets = [] {
    std::vector<Scene> all;
    for (const std::string& name : io::preset_names()) all.push_back(io::find_preset(name).value());
    return all;
  }();
  const auto found = std::ranges::find(presets, description, &Scene::description);
  return found != presets.end() ? &*found : nullptr;
}

/// These settings choose the random sample or the numerical method, and do not change the equations.
bool leaves_physics_alone(std::string_view key) {
  constexpr std::array<std::string_view, 14> kKeys = {
      "particles",  "seed",  "method",    "device",        "integrator", "close_pairs", "grid",
      "refinement", "theta", "tolerance", "step_accuracy", "backwards",  "collisional", "gas.model"};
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
  const Scene* const preset = preset_described_as(scene.description);
  return preset != nullptr && preset->dt == scene.dt &&
         (scene.external || physics_of(scene) != physics_of(*preset));
}

}  // namespace sombrero
