#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "cli/common.h"
#include "cli/progress_line.h"
#include "cli/schedule.h"
#include "compute/gl/context.h"
#include "io/media/video.h"
#include "io/picture_size.h"
#include "render/renderer.h"
#include "sombrero/io/png.h"
#include "studio/playlist.h"
#include "studio/shown_run.h"

namespace sombrero::cli {
namespace {

constexpr std::int64_t kUsualSeconds = 8;  // of a video whose length is not given

/// A run, and what it takes to draw it without a window.
class OffscreenView : public studio::ShownRun {
 public:
  OffscreenView(const Options& options, Run started, const render::Stage& stage)
      : ShownRun(std::move(started), studio::Observer(stage)), options_(options) {}

  void follow(const StepPlan& plan, StepObservers observers = {}) {
    if (plan.steps_left(simulation()) == 0) return;
    observers.insert(observers.begin(), this);
    complete_and_tell(run, plan, std::move(observers));
  }

  Image photograph(double orbit = 0) {
    View view = simulation().scene().view;
    if (orbit != 0) render::circle_camera(view, orbit);
    simulation().finish();
    observer.refresh(simulation(), view, static_cast<double>(options_.width) / options_.height);
    return renderer_.photograph(observer.subject(simulation()), view, options_.width, options_.height);
  }

 private:
  const Options& options_;
  render::Renderer renderer_;
};

void film(const Options& options, OffscreenView& offscreen, io::VideoWriter& video) {
  // The step is shortened, if need be, to go evenly into a frame.
  Simulation& simulation = offscreen.simulation();
  Scene scene = simulation.scene();
  const double dt = *scene.dt;
  const double frame_time = options.frame_time.value_or(dt);
  const double steps_a_frame = studio::steps_within(frame_time, dt);
  scene.dt = frame_time / steps_a_frame;
  simulation.reconfigure(scene);
  const std::int64_t usual_frames = kUsualSeconds * options.fps;
  Options timed = options;
  if (options.steps && *scene.dt != dt)
    timed.until = simulation.time() + scene.direction() * static_cast<double>(*options.steps) * dt;
  if (!options.has_end())
    timed.until = simulation.time() + scene.direction() * static_cast<double>(usual_frames - 1) * frame_time;
  if (timed.until && options.frame_time && (!options.until || *scene.dt < dt / 2) &&
      std::abs(*timed.until - simulation.time()) > 9e15 * *scene.dt)
    throw InputError("--frame-time {:g} would take more steps than can be counted", frame_time);
  const StepPlan plan = plan_steps(timed, simulation);
  const std::int64_t steps = plan.steps_left(simulation);

  const bool still = steps == 0;
  const double frames = still && options.orbit != 0
                            ? static_cast<double>(usual_frames)
                            : 1 + std::ceil(static_cast<double>(steps) / steps_a_frame);
  const auto add_frame = [&] { video.add(offscreen.photograph(options.orbit * video.frames() / frames)); };
  add_frame();
  ProgressLine line("drawing", static_cast<std::int64_t>(frames));
  while (still && video.frames() < frames) {
    stop_if_interrupted("while the camera circled");
    add_frame();
    line.finish_part();
  }
  line.end();
  StepCallback draw([&](const PlannedStep& step) {
    if (std::fmod(static_cast<double>(step.number), steps_a_frame) == 0 || step.is_last) add_frame();
  });
  offscreen.follow(plan, {&draw});
}

void play_back(const Options& options, const studio::Playlist& series, OffscreenView& offscreen,
               io::VideoWriter& video) {
  const std::size_t count = series.files.size() - series.opened;
  say("note",
      fmt::format(
          "showing the {} snapshots from {} on, one a frame; --steps or --until would simulate instead",
          count, series.files[series.opened].string()));
  ProgressLine line("drawing", static_cast<std::int64_t>(count));
  for (std::size_t done = 0; done < count; ++done) {
    stop_if_interrupted("before " + series.files[series.opened + done].string());
    std::vector<std::string> warnings;
    const Scene scene = offscreen.simulation().scene();
    offscreen.show_file(series.read(series.opened + done, scene, &warnings), true, scene.view);
    for (const std::string& warning : warnings) say("warning", warning);
    video.add(offscreen.photograph(options.orbit * static_cast<double>(done) / static_cast<double>(count)));
    line.finish_part();
  }
}

void make_video(const Options& options, const studio::Playlist& series, OffscreenView& offscreen,
                Json& json) {
  io::VideoWriter video(options.output, options.width, options.height, options.fps);
  if (video.writes_frames())
    say("note", fmt::format("ffmpeg is not installed, so the frames go as PNG files into {}",
                            video.destination().string()));
  if (options.orbit != 0 && offscreen.simulation().scene().dimensions == 2)
    say("note", "in 2D the camera does not orbit");
  const auto finish = [&] {
    for (const std::string& note : video.finish(options.saving.overwrite)) say("note", note);
  };
  // Returns the message for a failure, having saved what there is.
  const auto salvage = [&](const std::exception& failure) -> std::string {
    if (video.frames() == 0) return failure.what();
    finish();
    return fmt::format("{}. The {} frames so far are in {}", failure.what(), video.frames(),
                       video.destination().string());
  };
  catch_signals();
  try {
    series.files.empty() ? film(options, offscreen, video) : play_back(options, series, offscreen, video);
  } catch (const InputError& error) {
    throw InputError("{}", salvage(error));
  } catch (const GpuFailure& failure) {
    throw GpuFailure("{}", salvage(failure));
  } catch (const Failure& failure) {
    throw Failure("{}", salvage(failure));
  }
  finish();
  json["output"] = video.destination().string();
  json["frames"] = video.frames();
}

}  // namespace

void render(const Options& options, Json& json, std::string& text) {
  const bool is_video = io::is_video_name(options.output);
  if (!is_video && io::ending_of(options.output) != ".png")
    throw InputError(
        "--output {}: end the name in .png for a picture, in .fits for maps, or in .mp4, .mkv, .mov, .webm "
        "or .gif for a video",
        options.output);
  if (!is_video && (options.frame_time || options.orbit != 0))
    throw InputError("--frame-time and --orbit are for videos; end --output in .mp4");
  io::check_picture_size(options.width, options.height, is_video, "--size");
  const io::OutputLock lock = require_writable(options, options.output, "--output");
  Source input = open_scene(options);
  const std::string card = gl::require_device().renderer;
  const bool simulates = options.has_end() || options.frame_time;
  const studio::Playlist series = is_video && !simulates ? studio::Playlist(input) : studio::Playlist();
  const bool will_step = is_video ? series.files.empty() && options.steps != 0 : simulates;
  render::Stage stage;
  Run started =
      start_run_and_tell(input, {.inspect = studio::fit_stage(stage, input), .will_step = will_step});
  OffscreenView offscreen(options, std::move(started), stage);
  const double start_time = offscreen.simulation().time();

  json = {{"output", options.output}, {"width", options.width}, {"height", options.height}, {"gpu", card}};
  try {
    if (is_video) {
      make_video(options, series, offscreen, json);
    } else {
      offscreen.follow(plan_steps(options, offscreen.simulation()));
      const Image picture = offscreen.photograph();
      try {
        io::save_png(options.output, picture);
      } catch (const std::runtime_error& failure) {
        if (offscreen.simulation().time() == start_time) throw;
        offscreen.run.rescue(failure);
      }
    }
  } catch (const GpuFailure& failure) {
    offscreen.run.recover_on_cpu();
    if (offscreen.simulation().time() == start_time || !series.files.empty()) throw;
    offscreen.run.rescue(failure);
  }
  json["time"] = offscreen.simulation().time();
  text = fmt::format("wrote {} ({}x{}{}) at time {:g}, drawn by {}\n", json["output"].get<std::string>(),
                     options.width, options.height,
                     is_video ? fmt::format(", {} frames", json["frames"].get<int>()) : "",
                     offscreen.simulation().time(), card);
}

}  // namespace sombrero::cli
