#pragma once

#include "app/share/recorder.h"
#include "app/tools.h"
#include "render/renderer.h"
#include "support/process.h"

namespace sombrero::test {

/// The window's components without a display or a panel, so that a frame takes microseconds. Pictures are
/// drawn on the runner's thread, since headless contexts share no buffers.
class HeadlessWindow {
 public:
  static constexpr render::Rect kPane{{0, 0}, {640, 400}};

  HeadlessWindow();
  HeadlessWindow(const HeadlessWindow&) = delete;
  HeadlessWindow& operator=(const HeadlessWindow&) = delete;
  ~HeadlessWindow();

  void frame();
  /// Runs frames until all that was asked for is done. Throws if that takes minutes.
  void settle();
  /// Drags with the left button. If that creates an attractor, the scene takes a short step under it.
  void drag(render::Point from, render::Point to);
  /// Runs `work` on the runner's thread, and waits for it.
  void with_session(const std::function<void(studio::Session&)>& work);
  Image photograph(int width, int height);
  [[nodiscard]] render::Lens lens() const;
  /// The error messages since the last call, joined.
  std::string take_errors() { return std::exchange(errors_, ""); }

 private:
  std::optional<render::Renderer> renderer_;  // the runner's thread makes and destroys it
  std::string errors_;
  studio::Controls controls_;
  app::Preferences preferences_{.video_width = 64, .video_height = 36};
  app::FrameBudget budget_;
  app::FileDialog dialog_;

 public:
  app::Runner runner;
  app::Editor editor{runner, {.particles = 1500}};
  app::Status status;
  app::Workspace workspace{runner, editor, status, preferences_};
  app::UndoHistory history{workspace};
  app::Tools tools{workspace, controls_, history};
  app::Recovery recovery{runner};
  app::FileActions files{workspace, recovery, dialog_};
  app::Recorder recorder{workspace, files, budget_,
                         [this](int width, int height) { return photograph(width, height); }};
};

}  // namespace sombrero::test
