#pragma once

#include "app/undo_history.h"

namespace sombrero::app {

/// The controls down the left side: the scene's name, play and pause, undo, and the tabs.
class Panel : private Workspace {
 public:
  struct Tab {
    const char* name;
    std::function<void()> show;
  };

  Panel(const Workspace& workspace, UndoHistory& history, std::function<void()> open_gallery,
        std::vector<Tab> tabs)
      : Workspace(workspace),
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

  UndoHistory& history_;
  std::function<void()> open_gallery_;
  std::vector<Tab> tabs_;
};

}  // namespace sombrero::app
