#pragma once

#include "sombrero/app/runner.h"

namespace sombrero::app {

/// The scene as the widgets show it, and what an edit means for the runner.
class Editor {
 public:
  /// With `software_renderer`, generated scenes are made lighter so that they keep moving.
  Editor(Runner& runner, bool software_renderer) : runner_(runner), software_renderer_(software_renderer) {}

  void open(Source source, bool keep_count = false);
  /// Keeps the chosen device.
  void open_preset(const std::string& name);
  void restart();

  /// Widgets edit this, and call commit() when an edit is complete.
  Scene& scene() { return source_.scene; }
  void commit();

  /// Once a frame. Takes over what the runner made of the last request: fitted values, or the old scene if it
  /// was refused.
  void follow(const Status& status);

  [[nodiscard]] const std::string& name() const { return source_.name; }
  [[nodiscard]] bool is_particle_file() const { return source_.particles != nullptr; }
  /// The scene as it was opened, for putting a setting back.
  Scene& original() { return original_; }
  [[nodiscard]] bool is_lightened() const { return lightened_count_ == source_.scene.particles; }

 private:
  Runner& runner_;
  bool software_renderer_;
  Source source_;
  Scene original_;
  Scene sent_;
  bool waiting_ = false;
  std::int64_t lightened_count_ = 0;
};

}  // namespace sombrero::app
