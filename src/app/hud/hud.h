#pragma once

#include "app/hud/timeline_bar.h"
#include "app/recovery.h"
#include "app/undo_history.h"

namespace sombrero::app {

/// The parts of the interface that can be hidden.
struct Visibility {
  bool panel = true;
  bool shortcuts = false;
  bool full_screen = false;
};

/// The heads-up display over the picture: messages, the timeline, the first hint and the list of shortcuts.
class Hud : private Workspace {
 public:
  Hud(const Workspace& workspace, Recovery& recovery, Visibility& visible, UndoHistory& history,
      FastForward& fast_forward)
      : Workspace(workspace),
        recovery_(recovery),
        visible_(visible),
        history_(history),
        fast_forward_(fast_forward),
        timeline_(workspace, fast_forward) {}

  /// Returns the part of `picture` that the timeline leaves clear.
  render::Rect show(const render::Rect& picture, bool recording);
  /// Cancels the work that the progress box is showing, if any.
  void stop_waiting();
  /// Drops the errors and warnings, which were about the last scene.
  void clear() {
    std::erase_if(notices_, [](const auto& entry) { return entry.first.is_error || entry.first.is_warning; });
  }

 private:
  void show_hint(const render::Rect& clear);
  void offer_recovery(const render::Rect& picture);
  void show_shortcuts();
  void show_messages(const render::Rect& picture);
  /// Shows the progress of a fast-forward or of a slow change of scene, with a Stop button. Returns whether
  /// there is any such work.
  bool show_progress(const render::Rect& clear);

  Recovery& recovery_;
  Visibility& visible_;
  UndoHistory& history_;
  FastForward& fast_forward_;

  std::vector<std::pair<Notice, Stopwatch>> notices_;
  int run_ = 0;  // as of the last frame
  TimelineBar timeline_;
};

}  // namespace sombrero::app
