#pragma once

#include "app/workspace.h"

namespace sombrero::app {

/// Takes the scene to its best moment, `view.best_time`, with only a frame or two drawn each second.
class FastForward : private Workspace {
 public:
  explicit FastForward(const Workspace& workspace) : Workspace(workspace) {}

  /// Whether the scene names a moment after its start.
  [[nodiscard]] bool has_goal() const;
  /// For the scene on show, or the one being opened. One that is past the moment starts again.
  void start();
  /// Leaves the scene paused where it has got to.
  void stop();
  /// Once a frame.
  void go_on();

  [[nodiscard]] bool is_on() const { return is_on_; }
  /// From 0 to 1.
  [[nodiscard]] double progress() const;

 private:
  [[nodiscard]] double goal() const { return editor_.shown_view().best_time; }

  bool is_on_ = false;
  std::optional<int> run_;  // once it is under way
  double from_ = 0;
  double stride_ = 1;  // steps between two pictures
  Stopwatch stride_clock_;
};

}  // namespace sombrero::app
