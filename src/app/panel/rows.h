#pragma once

// SettingRows point into the scene. They are valid for one frame, and only until galaxies or bodies are added
// or removed.

#include "app/editor.h"
#include "app/panel/setting_widget.h"
#include "app/preferences.h"

namespace sombrero::app {

inline SettingRows scene_rows(Editor& editor) { return {editor.scene(), editor.original()}; }

inline SettingRows preference_rows(Preferences& preferences) {
  static Preferences defaults;
  return {preferences.settings(), defaults.settings(), UnitSystem::n_body};
}

}  // namespace sombrero::app
