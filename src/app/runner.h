#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "sombrero/engine/comparison.h"
#include "sombrero/engine/loading.h"
#include "sombrero/engine/simulation.h"
#include "sombrero/render/renderer.h"

namespace sombrero::app {

/// What the runner last published.
struct Status {
  enum class Activity { idle, loading, stepping, comparing };

  render::Subject subject;  // without positions until the first scene has loaded
  Source source;            // its scene is the one in force
  Device device = Device::cpu;
  double time = 0;
  std::int64_t steps = 0;
  double force_seconds = 0;
  std::vector<std::string> warnings;
  std::string error;
  std::vector<Measurement> comparison;

  bool playing = true;
  Activity activity = Activity::idle;
  double activity_seconds = 0;
  double progress = 0;
  /// No change of scene is waiting, so `source` shows what became of the last one.
  bool settled = false;
};

/// Owns the simulation on a thread of its own, so that the window never waits for physics. Every call returns
/// at once, and one that changes course cancels the step in progress.
class Runner {
 public:
  /// Both functions run on that thread, first and last: they give it an OpenGL context and take it away.
  Runner(const std::function<void()>& on_start, const std::function<void()>& on_stop);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  /// Starts afresh. If that fails, the old simulation goes on and the status has the error.
  void load(Source source);
  /// Goes on from the present state under other physics.
  void change(const Scene& scene);
  void play(bool playing);
  void step_once();
  void compare();
  /// Stops a comparison.
  void cancel();
  void set_steps_per_frame(int steps);

  /// Also lets the next frame's steps begin, which paces the simulation to the display. First waits up to
  /// `patience` for them to end: a caller that draws on the same cores does better to take turns.
  Status take_status(std::chrono::milliseconds patience = {});

 private:
  struct Requests {
    std::optional<Source> load;
    std::optional<Scene> change;
    bool compare = false;
    int steps = 0;
    bool quit = false;
  };

  template <class Edit>
  void request(Edit&& edit);
  void interrupt_step();
  void work();
  /// Blocks until there is something to do; empty when it is time to stop.
  std::function<void()> next_job();
  void begin(Status::Activity activity);
  void do_load(Source source);
  void do_change(const Scene& scene);
  void do_compare();
  void do_step();
  void publish();

  std::mutex mutex_;  // guards this group
  std::condition_variable wake_;
  std::condition_variable rested_;
  bool resting_ = false;
  Requests requests_;
  Status status_;
  Stopwatch activity_clock_;
  int steps_per_frame_ = 1;
  int steps_allowed_ = 0;

  Progress progress_;
  std::unique_ptr<Simulation> simulation_;  // the thread's own, as is the flag
  bool needs_warnings_ = false;
  std::thread thread_;
};

}  // namespace sombrero::app
