#pragma once

#include <deque>

#include "app/workspace.h"

namespace sombrero::app {

/// Undo and redo. It watches the editor, so every finished edit is an undo step, whichever widget made it. A
/// step that replaced the particles keeps the old run. Moving the camera is not a step.
class UndoHistory : private Workspace {
 public:
  explicit UndoHistory(const Workspace& workspace) : Workspace(workspace) {}

  /// Call it once per frame, unless a widget is in the middle of an edit.
  void watch();
  /// Call it instead of watch() during an edit. It frees a slider's preview runs, which are not undo steps.
  void drop_previews();
  /// Records an undo step before a tool acts. Undoing it restores the run's current state.
  void before_tool();

  [[nodiscard]] bool can_undo() const { return is_pending() || !past_.empty(); }
  [[nodiscard]] bool can_redo() const { return !is_pending() && !future_.empty(); }
  /// If a change is still being prepared, this cancels it instead.
  void undo();
  void redo();
  /// Whether a change is still being prepared.
  [[nodiscard]] bool is_pending() const { return present_ && editor_.is_waiting() && !is_returning_; }

 private:
  struct Step {
    Editor::State state;
    bool has_dark_matter = true;
    std::size_t particles = 0, timeline_bytes = 0;
    std::shared_ptr<studio::Session::SavedState> saved;  // used only on the runner's thread
  };

  [[nodiscard]] Step step_for_now() const;
  void record(Step step);
  /// Drops the oldest steps until the rest fit in memory.
  void trim();
  void move_one_step(std::deque<Step>& from, std::deque<Step>& to);

  std::optional<Step> present_;     // the latest state with no edit in progress
  std::deque<Step> past_, future_;  // each starts with the step nearest the present
  bool is_returning_ = false;
  int previewed_run_ = 0;
};

}  // namespace sombrero::app
