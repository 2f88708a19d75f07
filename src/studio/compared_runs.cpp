#include "studio/compared_runs.h"

#include <algorithm>

#include "engine/methods.h"

namespace sombrero::studio {
namespace {

Scene with_variant(Scene scene, const Variant& variant) {
  scene.method = variant.method;
  scene.integrator = variant.integrator;
  if (!runs_on(scene.method, scene.device)) scene.device = Device::cpu;
  return scene;
}

}  // namespace

bool ComparedRuns::uses_gpu() const {
  return std::ranges::any_of(runs_, [](const Run& run) { return run.simulation->device() == Device::gpu; });
}

void ComparedRuns::split(const Variant& variant) {
  Simulation& first = *main().simulation;
  Run run{std::make_unique<Simulation>(with_variant(first.scene(), variant), first.snapshot()),
          main().observer};  // with the same colour scale
  run.observer.notice_change(false);
  join();
  runs_.push_back(std::move(run));
}

void ComparedRuns::join() {
  if (second() != nullptr) runs_.pop_back();
}

void ComparedRuns::step_second(std::optional<double> dt, const View& view, Progress& progress) {
  Run* const run = second();
  if (run == nullptr) return;
  run->simulation->step(progress, dt.value_or(std::abs(main().simulation->time() - run->simulation->time())));
  run->observer.follow(*run->simulation, view);
}

void ComparedRuns::match_physics() {
  Run* const run = second();
  if (run == nullptr) return;
  try {
    run->simulation->reconfigure(
        with_variant(main().simulation->scene(), variant_of(run->simulation->scene())));
  } catch (const std::exception&) {
    join();  // rather than compare runs under different physics
    throw;
  }
}

void ComparedRuns::add(const std::function<void(Simulation&, Progress&)>& put_in, Progress& progress) {
  put_in(*main().simulation, progress);
  main().observer.notice_change(true);
  Run* const run = second();
  if (run == nullptr) return;
  try {
    put_in(*run->simulation, Progress::unwatched());
    run->observer.notice_change(true);
  } catch (const Failure&) {
    join();  // rather than compare runs of different particles
  }
}

void ComparedRuns::restart(const std::function<Snapshot(Simulation&)>& state_of) {
  std::vector<std::unique_ptr<Simulation>> fresh;
  fresh.reserve(runs_.size());
  for (const Run& run : runs_)
    fresh.push_back(std::make_unique<Simulation>(run.simulation->scene(), state_of(*run.simulation)));
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    runs_[i].simulation = std::move(fresh[i]);
    runs_[i].observer.notice_change(true);
  }
}

}  // namespace sombrero::studio
