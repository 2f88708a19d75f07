#include "app/share/recorder.h"

#include <imgui.h>

#include "app/panel/rows.h"
#include "app/script_report.h"
#include "render/number_text.h"
#include "scene/setting_section.h"

namespace sombrero::app {

double Recorder::frame_time() const {
  return frame_time_.value_or(std::max(budget_.speed, 1) * status_.input.scene.dt.value_or(0));
}

std::optional<std::int64_t> Recorder::video_particle_count() const {
  if (preferences_.video_quality == Quality::automatic || editor_.is_particle_file() ||
      !editor_.has_chosen_count())
    return std::nullopt;
  const std::int64_t count =
      std::min(editor_.max_particles(), limits_of(preferences_.video_quality).particles);
  return count == status_.input.scene.particles ? std::nullopt : std::optional(count);
}

double Recorder::time_left(double time) const {
  return end_time_ ? status_.input.scene.direction() * (*end_time_ - time) : HUGE_VAL;
}

bool Recorder::has_ended_at(double time) const { return time_left(time) <= 1e-6 * frame_time(); }

double Recorder::start_time() const {
  if (!restarts()) return status_.time;
  return status_.input.particles ? status_.input.particles->time : 0;
}

std::string Recorder::plan() const {
  const auto time = [&](double value) { return render::measure_text(value, status_.units().time, 4); };
  std::string text = restarts() ? "Films from the start" : "Films from here";
  if (const std::optional<std::int64_t> count = video_particle_count())
    text += fmt::format(", with {} particles,", *count);
  if (!end_time_) return text + (status_.playing_back ? " to the last file." : " until you stop it.");
  if (status_.playing_back) return fmt::format("{} to {}.", text, time(*end_time_));
  const double frames = 1 + studio::steps_within(std::max(time_left(start_time()), 0.0), frame_time());
  return fmt::format("{} to {}: {:.0f} frames, {:.1f} s of video.", text, time(*end_time_), frames,
                     frames / static_cast<double>(preferences_.video_fps));
}

void Recorder::start(const io::Path& path) {
  if (has_ended_at(start_time()))
    throw InputError("the video would end before it starts; set End at to {} than {}",
                     status_.input.scene.backwards ? "less" : "more",
                     render::measure_text(start_time(), status_.units().time, 4));
  video_ = std::make_unique<io::VideoWriter>(path, preferences_.video_width, preferences_.video_height,
                                             preferences_.video_fps);
  runner_.play(false);
  if (!restarts()) return;
  if (const std::optional<std::int64_t> count = video_particle_count()) {
    window_run_ = editor_.state();
    editor_.scene().particles = *count;
  }
  editor_.restart();
}

void Recorder::save() {
  const std::unique_ptr<io::VideoWriter> video = std::move(video_);
  if (!video || video->frames() == 0) return;
  runner_.attempt([&] {
    video->finish();
    runner_.notify(
        {fmt::format("{}Saved {} frames in {}", video->writes_frames() ? "There is no ffmpeg here. " : "",
                     video->frames(), video->destination().string())});
  });
}

void Recorder::stop() {
  const bool has_frames = video_ && video_->frames() > 0;
  save();
  // Restores the window's run, unless the user has since switched to another run.
  const std::optional<Editor::State> before = std::exchange(window_run_, std::nullopt);
  if (before && (!has_frames || (recorded_run_ == status_.run && !editor_.is_waiting())))
    editor_.return_to(*before);
}

void Recorder::film() {
  if (!video_ || editor_.is_waiting()) return;
  if (status_.playing) return runner_.play(false);
  if (!status_.caught_up || status_.activity == Status::Activity::stepping) return;
  if (video_->frames() == 0) {
    if (window_run_ && window_run_->run == status_.run) return stop();  // the particles could not be made
    recorded_run_ = status_.run;
    first_time_ = status_.time;
  }
  // A tool cancels the steps in progress, so the remaining ones are taken before the next frame.
  const double remaining = status_.input.scene.direction() * (next_time_ - status_.time);
  if (!status_.playing_back && video_->frames() > 0 && remaining > 1e-6 * frame_time() &&
      remaining <= 1.001 * frame_time())
    return status_.error.empty() ? runner_.advance(remaining) : stop();
  if (status_.playing_back && video_->frames() > 0 && std::ranges::any_of(status_.notices, &Notice::is_error))
    return stop();  // the next file is damaged
  Image frame;
  if (!runner_.attempt([&] { frame = photograph_(video_->size().x, video_->size().y); }))
    return stop();  // which saves the frames so far
  if (!runner_.attempt([&] { video_->add(frame); })) {
    video_ = nullptr;
    return stop();
  }
  if (has_ended_at(status_.time) ||
      (status_.playing_back && std::cmp_equal(status_.steps + 1, status_.files_in_series)))
    return stop();
  render::circle_camera(editor_.view(), orbit_ / static_cast<double>(preferences_.video_fps));
  const double interval = std::min(frame_time(), time_left(status_.time));
  next_time_ = status_.time + status_.input.scene.direction() * interval;
  runner_.advance(interval);
}

void Recorder::show_settings() {
  SettingRows preferences = preference_rows(preferences_);
  const UnitSystem units = status_.input.scene.units;
  preferences.show("video_width", "Width");
  preferences.show("video_height", "Height");
  preferences.show("video_fps", "Frame rate");
  if (!editor_.is_particle_file()) preferences.show("video_quality", "Quality");
  std::optional<double> unset;
  const Setting usual{"", &unset};
  setting_widget(
      {"frame_time", &frame_time_, "Simulated time between frames; auto is the time step times the speed",
       Quantity::time, kPositive},
      "Time a frame", units, &usual);
  setting_widget(
      {"end_time", &end_time_, "When the video ends. If the scene is already there, it starts again",
       Quantity::time, kNotNegative},
      "End at", units, &usual);
  if (button("End at the moment on show", "Films the way from the start to here")) end_time_ = status_.time;
}

void Recorder::show_controls() {
  ImGui::BeginDisabled(is_recording());
  show_settings();
  ImGui::EndDisabled();
  setting_widget({"orbit", &orbit_, "How far the camera circles in each second of video, in 3D",
                  Quantity::angle, kAngle},
                 "Orbit");
  if (!is_recording()) {
    if (button("Record...###record",
               "The scene advances by the same time each frame, however long that takes. The camera and "
               "the tools still work"))
      files_.ask_to_save(".mp4", [this](const io::Path& path) { start(path); });
    remark(plan());
    return script_report::add("video plan", plan());
  }
  const int frames = video_->frames();
  script_report::add("recorded", frames);
  if (button("Stop and save###record")) stop();
  if (end_time_)
    ImGui::ProgressBar(
        frames == 0 ? 0 : static_cast<float>((status_.time - first_time_) / (*end_time_ - first_time_)),
        {-1, 0}, "");
  remark(fmt::format("{} frames, {:.1f} s of video", frames,
                     frames / static_cast<double>(preferences_.video_fps)),
         render::kInk);
}

}  // namespace sombrero::app
