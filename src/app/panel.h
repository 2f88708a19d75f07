#pragma once

#include "sombrero/app/editor.h"
#include "sombrero/core/settings.h"

namespace sombrero::app {

struct FrameTimes {
  double drawing_seconds = 0;
  double frame_seconds = 0;
};

/// The controls down the left side.
class Panel {
 public:
  Panel(Runner& runner, Editor& editor);

  /// In ImGui's units.
  [[nodiscard]] static float width();
  void show(const Status& status, const FrameTimes& times);

 private:
  void show_preset();
  void show_transport(const Status& status);
  void show_dimensions();
  void show_boundary(const Status& status);
  void show_setting(std::string_view key, std::string_view label);
  void show_group(const std::string& prefix);
  void show_parameters();

  Runner& runner_;
  Editor& editor_;
  std::vector<std::pair<std::string, std::string>> presets_;  // name, description
  int steps_per_frame_ = 1;

  // For the frame being built.
  std::vector<Setting> settings_;
  std::vector<Setting> originals_;
  bool edited_ = false;
};

}  // namespace sombrero::app
