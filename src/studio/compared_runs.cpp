#include "studio/compared_runs.h"

#include <algorithm>

#include "engine/methods.h"
#include "scene/expansion.h"

namespace sombrero::studio {

Variant variant_of(const Scene& scene, bool with_universe) {
  const Universe own{scene.cosmology.omega_matter, scene.cosmology.sigma8};
  return {scene.method, scene.integrator, with_universe ? std::optional(own) : std::nullopt};
}

Scene with_variant(Scene scene, const Variant& variant) {
  scene.method = variant.method;
  scene.integrator = variant.integrator;
  if (!runs_on(scene.method, scene.device)) scene.device = Device::cpu;
  if (variant.universe) {
    scene.cosmology.omega_matter = variant.universe->omega_matter;
    scene.cosmology.sigma8 = variant.universe->sigma8;
  }
  return scene;
}

bool ComparedRuns::are_two_universes() const {
  const Cosmology &first = main().simulation->scene().cosmology,
                  &last = runs_.back().simulation->scene().cosmology;
  return first.omega_matter != last.omega_matter || first.sigma8 != last.sigma8;
}

double ComparedRuns::time_due_of_second() const {
  if (!are_two_universes()) return main().simulation->time();
  return Expansion(runs_.back().simulation->scene()).at_scale(main().simulation->scale_factor()).time;
}

bool ComparedRuns::are_in_step() const {
  return runs_.back().simulation->time() >= time_due_of_second() * (are_two_universes() ? 1 - 1e-9 : 1);
}

void ComparedRuns::replace(Run main, Run second) {
  runs_.clear();
  runs_.push_back(std::move(main));
  runs_.push_back(std::move(second));
}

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
  if (are_two_universes()) dt.reset();
  run->simulation->step(progress, dt.value_or(std::abs(time_due_of_second() - run->simulation->time())));
  run->observer.follow(*run->simulation, view);
}

void ComparedRuns::match_physics() {
  Run* const run = second();
  if (run == nullptr) return;
  try {
    run->simulation->reconfigure(
        with_variant(main().simulation->scene(), variant_of(run->simulation->scene(), are_two_universes())));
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
  if (are_two_universes()) join();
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
