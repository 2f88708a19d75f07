#pragma once

#include "app/undo_history.h"

namespace sombrero::app {

/// The controls down the left side: the scene's name, play and pause, undo, and the tabs.
class Panel {
 public:
  struct Tab {
    const char* name;
    std::function<void()> show;
  };

  Panel(Runner& runner, Editor& editor, const Status& status, UndoHistory& history,
        std::function<void()> open_gallery, std::vector<Tab> tabs)
      : runner_(runner),
        editor_(editor),
        status_(status),
        history_(history),
        open_gallery_(std::move(open_gallery)),
        tabs_(std::move(tabs)) {}

  /// In ImGui's units.
  [[nodiscard]] static float width();
  /// While `recording`, the recorder controls the stepping, so play, step and undo are disabled.
  void show(bool recording, bool& shortcuts_visible);

 private:
  void show_scene_name();
  void show_transport(bool recording);
  void show_tabs();

  Runner& runner_;
  Editor& editor_;
  const Status& status_;
  UndoHistory& history_;
  std::function<void()> open_gallery_;
  std::vector<Tab> tabs_;
};

}  // namespace sombrero::app
