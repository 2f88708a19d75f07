#include "app/runner.h"

#include "engine/method_choice.h"
#include "engine/propagator.h"

namespace sombrero::app {

Runner::Runner(const std::function<void()>& on_start, const std::function<void()>& on_stop)
    : thread_([this, on_start, on_stop] {
        on_start();
        work();
        session_ = nullptr;
        set_aside_.clear();
        on_stop();
      }) {}

Runner::~Runner() {
  request([&] {
    quitting_ = true;
    progress_.cancel();
  });
  thread_.join();
}

template <class Edit>
void Runner::request(Edit&& edit) {
  const std::scoped_lock lock(mutex_);
  edit();
  wake_.notify_one();
}

void Runner::enqueue(Activity activity, std::function<void()> work, bool interrupts) {
  request([&] {
    queue_.push_back({activity, [this, work = std::move(work)] {
                        if (session_) work();
                      }});
    // Routine work yields to any request. So does a comparison, and a requested step yields to a load.
    const bool can_cancel = !on_request_ || status_.activity == Activity::comparing ||
                            (status_.activity == Activity::stepping && activity == Activity::loading);
    if (interrupts && can_cancel) progress_.cancel();
  });
}

void Runner::drop_all_but_edits() {
  std::erase_if(queue_, [](const Task& task) { return task.activity != Activity::editing; });
  progress_.cancel();
}

void Runner::load(Source input, const std::optional<render::Stage>& stage) {
  load([input = std::move(input)] { return input; }, stage);
}

void Runner::load(std::function<Source()> open, const std::optional<render::Stage>& stage) {
  request([&] {
    drop_all_but_edits();
    queue_.push_back({Activity::loading, [this, open = std::move(open), stage] {
                        Source input = open();
                        const Method wanted = input.scene.method;
                        switch_to(++runs_made_, open_session(std::move(input), stage));
                        notify_of_choices(wanted);
                        const std::scoped_lock lock(mutex_);
                        status_.error.clear();
                        status_.comparison.clear();
                        status_.race.reset();
                      }});
  });
}

std::unique_ptr<studio::Session> Runner::open_session(Source input,
                                                      const std::optional<render::Stage>& stage) {
  try {
    return std::make_unique<studio::Session>(input, progress_, stage);
  } catch (const GpuFailure& failure) {
    notify({fmt::format("{}. Going on on the CPU", failure.what()), true});
    input.scene.device = Device::cpu;
    return std::make_unique<studio::Session>(std::move(input), progress_, stage);
  }
}

void Runner::switch_to(int run, std::unique_ptr<studio::Session> session) {
  if (session_) set_aside_[run_] = std::move(session_);
  session_ = std::move(session);
  run_ = run;
}

void Runner::return_to(int run, const Scene& scene) {
  request([&] { drop_all_but_edits(); });
  // As an edit, so that no later request drops it and leaves the edits after it to another run.
  enqueue(Activity::editing, [this, run, scene] {
    if (auto kept = set_aside_.extract(run)) switch_to(run, std::move(kept.mapped()));
    if (run != run_) throw Failure("that run is no longer kept");
    Scene present = session_->input().scene;
    present.view = scene.view;
    if (present != scene) session_->reconfigure(scene);
    request([&] { status_.error.clear(); });
  });
}

void Runner::keep_only(std::set<int> runs) {
  const auto free_others = [this, runs = std::move(runs)] {
    std::erase_if(set_aside_, [&](const auto& entry) { return !runs.contains(entry.first); });
  };
  enqueue(Activity::editing, free_others, false);
}

void Runner::change(const Scene& scene) {
  enqueue(Activity::loading, [this, scene] {
    session_->reconfigure(scene);
    notify_of_choices(scene.method);
    const std::scoped_lock lock(mutex_);
    status_.error.clear();
  });
}

void Runner::notify_of_choices(Method wanted) {
  if (wanted == Method::automatic) notify({.text = describe_choice(session_->input().scene), .run = run_});
  const std::string& note = session_->simulation().device_note();
  if (session_->simulation().device() == Device::cpu && std::exchange(device_note_shown_, note) != note &&
      !note.empty())
    notify({note});
}

void Runner::play(bool playing) {
  request([&] {
    status_.playing = playing;
    unobserved_ = true;
    if (!playing && status_.activity == Activity::stepping) progress_.cancel();
  });
}

void Runner::step_once() {
  request([&] { status_.playing = false; });
  enqueue(
      Activity::stepping, [this] { session_->step(progress_); }, false);
}

void Runner::advance(double duration) {
  request([&] { status_.playing = false; });
  enqueue(Activity::stepping, [this, duration] {
    session_->advance(duration, progress_);
    session_->observe(false, progress_);
  });
}

void Runner::race(std::optional<Device> device, double seconds) {
  cancel();
  enqueue(Activity::comparing, [this, device, seconds] {
    Simulation& simulation = session_->simulation();
    run_race(simulation.scene(), simulation.snapshot().particles,
             {blur_of(simulation.scene()), device.value_or(simulation.device())}, seconds, progress_,
             [&](const Race& race) {
               request([&] {
                 progress_.report(0);  // under the lock, so that a race which was dismissed stays so
                 status_.race = race;
               });
             });
  });
}

void Runner::dismiss_race() {
  request([&] {
    if (status_.race && !status_.race->is_finished() && status_.activity == Activity::comparing)
      progress_.cancel();
    status_.race.reset();
  });
}

void Runner::compare(std::vector<Contender> contenders) {
  enqueue(Activity::comparing,
          [this, contenders = std::move(contenders)] { measure(contenders, {}, &Status::comparison); });
}

void Runner::sweep(std::vector<Contender> contenders, std::vector<std::int64_t> counts) {
  enqueue(Activity::comparing, [this, contenders = std::move(contenders), counts = std::move(counts)] {
    measure(contenders, counts, &Status::sweep);
  });
}

void Runner::measure(std::vector<Contender> contenders, const std::vector<std::int64_t>& counts,
                     std::vector<Measurement> Status::*results) {
  constexpr double kLongestDirect = 1;  // seconds
  Simulation& simulation = session_->simulation();
  if (contenders.empty())
    contenders = {{Method::direct, simulation.device()}, {Method::blur, simulation.device()}};
  request([&] {
    (status_.*results).clear();
    if (status_.race && !status_.race->is_finished()) status_.race.reset();  // or it would seem to go on
  });
  const auto run = [&](const Particles& particles) {
    compare_methods(
        simulation.scene(), particles, contenders, progress_, kLongestDirect,
        [&](const Measurement& result) { request([&] { (status_.*results).push_back(result); }); });
  };
  if (counts.empty()) return run(simulation.snapshot().particles);
  for (const std::int64_t count : counts) {
    Source input = session_->input();
    input.scene.particles = count;
    run(start_of(input, progress_).particles);
  }
}

void Runner::cancel() {
  request([&] {
    std::erase_if(queue_, [](const Task& task) { return task.activity == Activity::comparing; });
    if (status_.activity == Activity::comparing) progress_.cancel();
  });
}

void Runner::post(Job job, bool interrupts) {
  enqueue(
      Activity::editing, [this, job = std::move(job)] { job(*session_, progress_); }, interrupts);
}

void Runner::finish() {
  request([&] {
    status_.playing = false;
    drop_all_but_edits();
    is_idle_ = false;
    finishing_ = true;
  });
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [&] { return is_idle_; });
  finishing_ = false;
}

void Runner::notify(Notice notice) {
  request([&] { status_.notices.push_back(std::move(notice)); });
}

bool Runner::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    notify({message_of(error), true});
    return false;
  }
}

void Runner::set_controls(const studio::Controls& controls) {
  request([&] {
    if (status_.activity == Activity::measuring && controls.view.colour != controls_.view.colour)
      progress_.cancel();
    controls_ = controls;
  });
}

void Runner::set_steps_per_frame(int steps) {
  request([&] { steps_per_frame_ = steps; });
}

Status Runner::take_status(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  const auto wait = [&] {
    // Drawing the old scene again would halve the speed at which a slider's new one is built.
    constexpr double kQuickLoad = 1;  // seconds
    idle_.wait_for(lock, timeout, [&] {
      return is_idle_ || has_new_positions_ ||
             (status_.activity == Activity::loading && activity_clock_.seconds() > kQuickLoad);
    });
    has_new_positions_ = false;
  };
  const bool is_playing = status_.playing;
  if (is_playing) wait();
  steps_allowed_ = steps_per_frame_;
  unobserved_ = true;
  is_idle_ = false;
  wake_.notify_one();
  if (!is_playing) wait();
  Status status = status_;
  status_.notices.clear();
  status.activity_seconds = activity_clock_.seconds();
  status.progress = progress_.fraction();
  status.settled = status_.activity != Activity::loading &&
                   std::ranges::count(queue_, Activity::loading, &Task::activity) == 0;
  status.caught_up = queue_.empty() && !on_request_;
  return status;
}

// Called with the lock held. Observing has its turn after a frame's steps, or sooner if they never end.
std::optional<Runner::Task> Runner::choose_task() {
  if (!queue_.empty()) {
    Task task = std::move(queue_.front());
    queue_.pop_front();
    return task;
  }
  if (!session_ || finishing_) return std::nullopt;
  const bool may_step = status_.playing && steps_allowed_ > 0;
  if (unobserved_ && (!may_step || steps_unobserved_ >= steps_per_frame_)) {
    unobserved_ = false;
    steps_unobserved_ = 0;
    return Task{Activity::measuring,
                [this, throttled = status_.playing] { session_->observe(throttled, progress_); }, false};
  }
  if (!may_step) return std::nullopt;
  --steps_allowed_;
  ++steps_unobserved_;
  return Task{Activity::stepping, [this] { play_step(); }, false};
}

void Runner::play_step() {
  constexpr double kSecondsAFile = 0.1;  // small files would flash past
  if (session_->is_playing_back() && since_stepping_.seconds() < kSecondsAFile) return;
  since_stepping_ = {};
  session_->simulation().propagator().monitor.preview = [this](const Array& positions) {
    show_substep(positions);
  };
  session_->step(progress_);
}

// The two runs of a split view are shown at one time, and a video's frames at theirs.
void Runner::show_substep(const Array& positions) {
  const std::scoped_lock lock(mutex_);
  if (on_request_ || status_.variant || status_.subject.identities != session_->simulation().state().columns)
    return;
  status_.subject.positions = positions;
  has_new_positions_ = true;
  idle_.notify_one();
}

Runner::Task Runner::next_task() {
  std::unique_lock lock(mutex_);
  status_.activity = Activity::idle;
  on_request_ = false;
  for (; !quitting_; wake_.wait(lock)) {
    if (std::optional<Task> task = choose_task()) {
      if (session_) session_->set_controls(controls_);
      status_.activity = task->activity;
      on_request_ = task->requested;
      unobserved_ = unobserved_ || task->activity != Activity::measuring;
      activity_clock_ = {};
      progress_.reset();
      return std::move(*task);
    }
    is_idle_ = true;
    idle_.notify_one();
  }
  return {};
}

void Runner::work() {
  constexpr double kFrameSeconds = 0.03;  // quicker steps are shown together, which lets a GPU overlap them
  for (Task task = next_task(); task.work; task = next_task()) {
    try {
      task.work();
      if (task.requested || task.activity != Activity::stepping ||
          since_publishing_.seconds() > kFrameSeconds)
        publish();
    } catch (const Cancelled&) {
      // The state is whole, and the request that cancelled the task comes next.
    } catch (const GpuFailure& failure) {
      try {
        leave_gpu(failure);
      } catch (const std::exception& error) {
        note_failure(error, task);
      }
    } catch (const std::exception& error) {
      note_failure(error, task);
    }
  }
}

void Runner::note_failure(const std::exception& error, const Task& task) {
  const std::scoped_lock lock(mutex_);
  // A measurement that fails does so every frame.
  const bool repeated =
      std::exchange(status_.error, message_of(error)) == message_of(error) && !task.requested;
  if (!repeated) status_.notices.push_back({status_.error, true});
  if (task.activity == Activity::stepping) status_.playing = false;
}

void Runner::leave_gpu(const GpuFailure& failure) {
  const bool was_stepping = dynamic_cast<const RecoveredOnCpu*>(&failure) != nullptr;
  if (!session_ || !(was_stepping || session_->uses_gpu())) throw failure;
  session_->recover_on_cpu();  // the loop may have recovered only the second run of a split view
  publish();
  request([&] { ++status_.recoveries; });
  notify(
      {fmt::format("{}. Going on on the CPU, from time {:g}", failure.what(), session_->simulation().time()),
       true});
}

void Runner::abandon_gpu() {
  post([](studio::Session& session, Progress&) { session.recover_on_cpu(); });
}

void Runner::publish() {
  if (!session_) return;
  studio::Report report = session_->report();
  since_publishing_ = {};
  const std::scoped_lock lock(mutex_);
  std::swap(static_cast<studio::Report&>(status_), report);
  status_.run = run_;
}

}  // namespace sombrero::app
