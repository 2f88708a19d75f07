#include "sombrero/app/runner.h"

namespace sombrero::app {

using Activity = Status::Activity;

Runner::Runner(const std::function<void()>& on_start, const std::function<void()>& on_stop)
    : thread_([this, on_start, on_stop] {
        on_start();
        work();
        simulation_ = nullptr;
        on_stop();
      }) {}

Runner::~Runner() {
  request([&] {
    requests_.quit = true;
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

void Runner::interrupt_step() {
  if (status_.activity == Activity::stepping) progress_.cancel();
}

void Runner::load(Source source) {
  request([&] {
    requests_ = {.load = std::move(source)};
    progress_.cancel();
  });
}

void Runner::change(const Scene& scene) {
  request([&] {
    requests_.change = scene;
    if (status_.activity != Activity::loading) progress_.cancel();
  });
}

void Runner::play(bool playing) {
  request([&] {
    status_.playing = playing;
    if (!playing) interrupt_step();
  });
}

void Runner::step_once() {
  request([&] {
    status_.playing = false;
    ++requests_.steps;
  });
}

void Runner::compare() {
  request([&] {
    requests_.compare = true;
    interrupt_step();
  });
}

void Runner::cancel() {
  request([&] {
    requests_.compare = false;
    if (status_.activity == Activity::comparing) progress_.cancel();
  });
}

void Runner::set_steps_per_frame(int steps) {
  request([&] { steps_per_frame_ = steps; });
}

Status Runner::take_status(std::chrono::milliseconds patience) {
  request([&] {
    steps_allowed_ = steps_per_frame_;
    resting_ = false;
  });
  std::unique_lock lock(mutex_);
  rested_.wait_for(lock, patience, [&] { return resting_; });
  Status status = status_;
  status.activity_seconds = activity_clock_.seconds();
  status.progress = progress_.fraction();
  status.settled = !requests_.load && !requests_.change && status_.activity != Activity::loading;
  return status;
}

void Runner::begin(Activity activity) {
  status_.activity = activity;
  activity_clock_ = {};
  progress_.reset();
}

std::function<void()> Runner::next_job() {
  std::unique_lock lock(mutex_);
  for (status_.activity = Activity::idle; !requests_.quit; wake_.wait(lock)) {
    if (requests_.load) {
      begin(Activity::loading);
      return [this, source = *std::exchange(requests_.load, std::nullopt)] { do_load(source); };
    }
    if (!simulation_) {
      requests_ = {};
    } else if (requests_.change) {
      begin(Activity::loading);
      return [this, scene = *std::exchange(requests_.change, std::nullopt)] { do_change(scene); };
    } else if (std::exchange(requests_.compare, false)) {
      begin(Activity::comparing);
      return [this] { do_compare(); };
    } else if (requests_.steps > 0 || (status_.playing && steps_allowed_ > 0)) {
      --(requests_.steps > 0 ? requests_.steps : steps_allowed_);
      begin(Activity::stepping);
      return [this] { do_step(); };
    }
    resting_ = true;
    rested_.notify_one();
  }
  return nullptr;
}

void Runner::work() {
  while (const std::function<void()> job = next_job()) {
    try {
      job();
    } catch (const Cancelled&) {
      // The state is whole, and the request that cancelled the job comes next.
    } catch (const std::exception& error) {
      const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
      const std::scoped_lock lock(mutex_);
      status_.error = out_of_memory ? "out of memory; use fewer particles or a smaller grid" : error.what();
      if (status_.activity == Activity::stepping) status_.playing = false;
    }
  }
}

void Runner::do_load(Source source) {
  Source consumed = source;
  Snapshot start = start_of(consumed, progress_);
  const render::Stage stage = render::stage_for(consumed.scene, start.particles);
  auto fresh = std::make_unique<Simulation>(consumed.scene, std::move(start));
  fresh->measure_forces();
  simulation_ = std::move(fresh);
  simulation_->finish();
  needs_warnings_ = true;
  source.scene = simulation_->scene();

  const std::scoped_lock lock(mutex_);
  status_ = {.source = std::move(source), .playing = status_.playing, .activity = status_.activity};
  status_.subject.stage = stage;
  publish();
}

void Runner::do_change(const Scene& scene) {
  simulation_->reconfigure(scene);
  simulation_->finish();
  needs_warnings_ = true;
  const std::scoped_lock lock(mutex_);
  status_.source.scene = simulation_->scene();
  status_.error.clear();
  status_.warnings.clear();
  publish();
}

void Runner::do_compare() {
  const std::array<Contender, 2> contenders = {
      {{Method::direct, simulation_->device()}, {Method::blur, simulation_->device()}}};
  std::vector<Measurement> results =
      compare_methods(simulation_->scene(), simulation_->snapshot().particles, contenders, progress_);
  const std::scoped_lock lock(mutex_);
  status_.comparison = std::move(results);
}

void Runner::do_step() {
  if (needs_warnings_) {
    std::vector<std::string> warnings = simulation_->warnings(progress_);
    needs_warnings_ = false;
    const std::scoped_lock lock(mutex_);
    status_.warnings = std::move(warnings);
  }
  simulation_->step(progress_);
  simulation_->finish();  // the other context may draw only what is complete
  const std::scoped_lock lock(mutex_);
  publish();
}

// Called with the lock held.
void Runner::publish() {
  status_.subject = {simulation_->position_records(), simulation_->frame(), simulation_->identities(),
                     status_.subject.stage, simulation_->scene().axes()};
  status_.device = simulation_->device();
  status_.time = simulation_->time();
  status_.steps = simulation_->steps();
  status_.force_seconds = simulation_->force_seconds();
}

}  // namespace sombrero::app
