#pragma once

#include "app/file_actions.h"

namespace sombrero::app {

/// Asks before the window closes on unsaved work.
class ClosePrompt {
 public:
  ClosePrompt(const Editor& editor, FileActions& files) : editor_(editor), files_(files) {}

  void request() { is_requested_ = true; }
  /// Whether closing was requested, and nothing is left to save.
  [[nodiscard]] bool may_close() const {
    return is_requested_ && (discards_ || (!editor_.has_unsaved_work() && !files_.is_saving()));
  }
  /// Call it once per frame.
  void show(bool escape);

 private:
  const Editor& editor_;
  FileActions& files_;
  bool is_requested_ = false;
  bool discards_ = false;
};

}  // namespace sombrero::app
