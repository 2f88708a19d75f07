#pragma once

#include <future>

#include "analysis/mock/telescope.h"
#include "app/file_actions.h"
#include "app/frame_budget.h"
#include "app/share/recorder.h"
#include "render/renderer.h"

namespace sombrero::app {

/// Makes screenshots and videos of what the window shows, at any size.
class Capture : private Workspace {
 public:
  Capture(const Workspace& workspace, FileActions& files, const FrameBudget& budget)
      : Workspace(workspace),
        files_(files),
        recorder_(workspace, files, budget,
                  [this](int width, int height) { return photograph(width, height); }) {}

  void show_tab();
  /// Saves a screenshot under a new name in the folder for pictures.
  void take_quick_picture();
  Recorder& recorder() { return recorder_; }
  [[nodiscard]] bool is_recording() const { return recorder_.is_recording(); }

 private:
  /// In a split view, the image has both runs side by side.
  Image photograph(std::int64_t width, std::int64_t height);
  void take_picture(const io::Path& path);
  void save_maps(const io::Path& path);
  void save_observation(const io::Path& path);
  void show_telescope();

  FileActions& files_;

  /// separate from the window's, whose render targets then keep their size
  std::optional<render::Renderer> renderer_;
  std::future<void> saving_;
  Recorder recorder_;
  Telescope telescope_;
};

}  // namespace sombrero::app
