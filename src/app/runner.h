#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "analysis/race.h"
#include "sombrero/engine/comparison.h"
#include "sombrero/io/files.h"
#include "studio/session.h"

namespace sombrero::app {

/// Something to tell the user once.
struct Notice {
  std::string text;
  bool is_error = false;
  bool is_warning = false;
  int run = 0;  // if it is about one run alone, and should go when that does
};

/// What the runner last published.
struct Status : studio::Report {
  enum class Activity { idle, loading, stepping, comparing, measuring, editing };

  std::string error;  // the last one, until the scene changes
  std::vector<Notice> notices;
  std::vector<Measurement> comparison;
  std::vector<Measurement> sweep;
  std::optional<Race> race;  // from its start until it is dismissed

  bool playing = true;
  Activity activity = Activity::idle;
  double activity_seconds = 0;
  double progress = 0;
  /// No change of scene is waiting, so `input` shows what became of the last one.
  bool settled = false;
  /// Nothing else that was asked for is waiting or running either.
  bool caught_up = false;
  int run = 0;         // counts the loads, and so names the session
  int recoveries = 0;  // how often the scene has been moved off a failed GPU

  [[nodiscard]] Units units() const { return units_of(input.scene.units); }
};

/// Owns the session on a thread of its own, so that the window never waits for physics. Every call returns
/// at once, and one that changes the run cancels the step in progress.
class Runner {
 public:
  using Job = std::function<void(studio::Session&, Progress&)>;

  /// Both functions run on that thread, first and last: they give it an OpenGL context and take it away.
  Runner(const std::function<void()>& on_start, const std::function<void()>& on_stop);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  /// Starts afresh. If that fails, the old simulation goes on and the status has the error.
  /// With a `stage`, the picture keeps that centre and scale.
  void load(Source input, const std::optional<render::Stage>& stage = std::nullopt);
  /// The same for an input that takes time to read.
  void load(std::function<Source()> open, const std::optional<render::Stage>& stage = std::nullopt);
  /// A load sets the old run aside. This returns to one, under `scene`, and drops any load that waits.
  void return_to(int run, const Scene& scene);
  /// Frees the runs set aside, but for these.
  void keep_only(std::set<int> runs);
  /// For work on the runner's thread that has no Progress: throws Cancelled if it is no longer wanted.
  void stop_if_cancelled() { progress_.report(progress_.fraction()); }
  /// Continues from the present state under other physics.
  void change(const Scene& scene);
  void play(bool playing);
  void step_once();
  /// Pauses, and advances by exactly this time, with everything in the picture up to date at the end.
  void advance(double duration);

  /// Direct against the scene's blur, in about this long. By default it is on the present device.
  void race(std::optional<Device> device = std::nullopt, double seconds = 2);
  /// Stops it if it is still running.
  void dismiss_race();
  /// Times each on the present particles. With none, direct and blur on the present device.
  void compare(std::vector<Contender> contenders);
  /// The same for each count of particles, which are made anew from the scene.
  void sweep(std::vector<Contender> contenders, std::vector<std::int64_t> counts);
  /// Stops a race, a comparison or a sweep, and keeps the results so far.
  void cancel();

  /// Runs in its turn, between steps. One that `interrupts` cancels the step in progress.
  void post(Job job, bool interrupts = true);
  /// Drops all that waits but the jobs that were posted, and returns when those are done.
  void finish();
  /// From any thread.
  void notify(Notice notice);
  void notify_saved(const io::Path& path) { notify({"Saved " + path.string()}); }
  /// From any thread: does the work there and then, and posts a notice for any exception. Returns whether
  /// there was none.
  bool attempt(const std::function<void()>& work);
  void set_controls(const studio::Controls& controls);
  void set_steps_per_frame(int steps);
  /// Moves the scene to the CPU, for a failure that another context has met.
  void abandon_gpu();

  /// Also lets the next frame's steps begin, which paces the simulation to the display and runs them beside
  /// the drawing. First waits up to `timeout` for the last frame's, or when paused for what was asked: a
  /// caller that draws on the same cores should not draw one state twice. It waits for a quick load too, but
  /// not for a slow one.
  Status take_status(std::chrono::milliseconds timeout = {});

 private:
  using Activity = Status::Activity;
  struct Task {
    Activity activity = Activity::idle;
    std::function<void()> work;
    bool requested = true;  // rather than routine
  };

  template <class Edit>
  void request(Edit&& edit);
  void enqueue(Activity activity, std::function<void()> work, bool interrupts = true);
  /// Called with the lock held. Also cancels the task in progress.
  void drop_all_but_edits();
  void work();
  /// Blocks until there is something to do; without work when it is time to stop.
  Task next_task();
  std::optional<Task> choose_task();
  /// Measures the present particles, or new ones for each of `counts`.
  void measure(std::vector<Contender> contenders, const std::vector<std::int64_t>& counts,
               std::vector<Measurement> Status::*results);
  std::unique_ptr<studio::Session> open_session(Source input, const std::optional<render::Stage>& stage);
  void switch_to(int run, std::unique_ptr<studio::Session> session);
  void notify_of_choices(Method wanted);
  void play_step();
  void show_substep(const Array& positions);
  void leave_gpu(const GpuFailure& failure);
  void note_failure(const std::exception& error, const Task& task);
  void publish();

  std::mutex mutex_;  // guards this group
  std::condition_variable wake_;
  std::condition_variable idle_;
  bool is_idle_ = false;
  bool has_new_positions_ = false;  // positions from within a step
  bool finishing_ = false;
  bool quitting_ = false;
  std::deque<Task> queue_;
  bool on_request_ = false;
  bool unobserved_ = false;
  studio::Controls controls_;
  Status status_;
  Stopwatch activity_clock_;
  int steps_per_frame_ = 1;
  int steps_allowed_ = 0;
  int steps_unobserved_ = 0;

  Progress progress_;
  std::unique_ptr<studio::Session> session_;  // the thread's own, as are the clocks
  std::map<int, std::unique_ptr<studio::Session>> set_aside_;
  int run_ = 0, runs_made_ = 0;
  std::string device_note_shown_;
  Stopwatch since_publishing_, since_stepping_;
  std::thread thread_;
};

}  // namespace sombrero::app
