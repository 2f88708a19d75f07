#pragma once

#include "app/file_actions.h"
#include "app/frame_budget.h"
#include "io/media/video.h"

namespace sombrero::app {

/// Records videos of the scene, with a fixed simulated time per frame.
class Recorder : private Workspace {
 public:
  using Photograph = std::function<Image(int width, int height)>;

  Recorder(const Workspace& workspace, FileActions& files, const FrameBudget& budget, Photograph photograph)
      : Workspace(workspace), files_(files), budget_(budget), photograph_(std::move(photograph)) {}
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  /// Finishes a video that is being recorded.
  ~Recorder() { save(); }

  void show_controls();
  void start(const io::Path& path);
  /// Saves the video.
  void stop();
  /// Call it once per frame of the window. When the scene has reached the next video frame's time, it adds
  /// that frame and requests the next interval.
  void film();
  [[nodiscard]] int frames() const { return video_ ? video_->frames() : 0; }
  [[nodiscard]] bool is_recording() const { return video_ != nullptr; }

 private:
  [[nodiscard]] double frame_time() const;
  /// The particle count that the video's quality needs, if the scene must be regenerated with it.
  [[nodiscard]] std::optional<std::int64_t> video_particle_count() const;
  [[nodiscard]] double time_left(double time) const;
  [[nodiscard]] bool has_ended_at(double time) const;
  [[nodiscard]] bool restarts() const {
    return video_particle_count() || (!status_.playing_back && has_ended_at(status_.time));
  }
  [[nodiscard]] double start_time() const;
  /// What Record would do, in a sentence.
  [[nodiscard]] std::string plan() const;
  void show_settings();
  void save();

  FileActions& files_;
  const FrameBudget& budget_;
  Photograph photograph_;

  std::optional<double> frame_time_, end_time_;
  double orbit_ = 0;  // degrees per second of video

  std::unique_ptr<io::VideoWriter> video_;
  /// the run to restore, while the video uses another particle count
  std::optional<Editor::State> window_run_;
  int recorded_run_ = 0;
  double first_time_ = 0, next_time_ = 0;
};

}  // namespace sombrero::app
