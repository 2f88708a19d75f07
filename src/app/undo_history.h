#pragma once

#include <deque>

#include "app/editor.h"

namespace sombrero::app {

/// Undo and redo. It watches the editor, so every finished edit is a step, whichever widget made it. A step
/// that replaced the particles keeps the old run. Moving the camera is no step.
class UndoHistory {
 public:
  UndoHistory(Runner& runner, Editor& editor, const Status& status)
      : runner_(runner), editor_(editor), status_(status) {}

  /// Once a frame, unless a widget is in the middle of an edit.
  void watch();
  /// In place of that while one is: frees the runs that a slider makes on its way, which are no steps.
  void drop_previews();
  /// Makes a step of what a tool is about to do. Undoing it goes back to this moment of the run.
  void before_tool();

  [[nodiscard]] bool can_undo() const { return is_pending() || !past_.empty(); }
  [[nodiscard]] bool can_redo() const { return !is_pending() && !future_.empty(); }
  /// A change that is still being prepared is given up instead.
  void undo();
  void redo();
  /// Whether there is such a change.
  [[nodiscard]] bool is_pending() const { return present_ && editor_.is_waiting() && !is_returning_; }

 private:
  struct Step {
    Editor::State state;
    bool has_dark_matter = true;
    std::size_t particles = 0, timeline_bytes = 0;
    std::shared_ptr<studio::Session::SavedState> moment;  // the runner's thread fills it and reads it
  };

  [[nodiscard]] Step step_for_now() const;
  void record(Step step);
  /// Drops the oldest steps until the rest fit in memory.
  void trim();
  void travel(std::deque<Step>& from, std::deque<Step>& to);

  Runner& runner_;
  Editor& editor_;
  const Status& status_;

  std::optional<Step> present_;     // as last seen with nothing in progress
  std::deque<Step> past_, future_;  // each with the nearest first
  bool is_returning_ = false;
  int previewed_run_ = 0;
};

}  // namespace sombrero::app
