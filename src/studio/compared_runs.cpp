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
  const Cosmology &first = main().simulation().scene().cosmology,
                  &last = runs_.back()->simulation().scene().cosmology;
  return first.omega_matter != last.omega_matter || first.sigma8 != last.sigma8;
}

double ComparedRuns::time_due_of_second() const {
  if (!are_two_universes()) return main().simulation().time();
  return Expansion(runs_.back()->simulation().scene()).at_scale(main().simulation().scale_factor()).time;
}

bool ComparedRuns::are_in_step() const {
  return runs_.back()->simulation().time() >= time_due_of_second() * (are_two_universes() ? 1 - 1e-9 : 1);
}

void ComparedRuns::replace(std::unique_ptr<ShownRun> main, std::unique_ptr<ShownRun> second) {
  runs_.clear();
  runs_.push_back(std::move(main));
  runs_.push_back(std::move(second));
}

bool ComparedRuns::uses_gpu() const {
  return std::ranges::any_of(runs_,
                             [](const auto& run) { return run->simulation().device() == Device::gpu; });
}

void ComparedRuns::split(const Variant& variant) {
  Simulation& first = main().simulation();
  // It gets a copy of the observer, so that both have the same colour scale.
  auto run = std::make_unique<ShownRun>(
      Run(Simulation(with_variant(first.scene(), variant), first.snapshot())), main().observer);
  run->observer.notice_change(false);
  join();
  runs_.push_back(std::move(run));
}

void ComparedRuns::join() {
  if (second() != nullptr) runs_.pop_back();
}

void ComparedRuns::step_second(std::optional<double> dt, const View& view, Progress& progress) {
  ShownRun* const run = second();
  if (run == nullptr) return;
  if (are_two_universes()) dt.reset();
  if (!dt) dt = std::abs(time_due_of_second() - run->simulation().time());
  // Only the main run's warnings are shown, so this one steps without the checks.
  follow_plan(run->simulation(), {.steps = 1, .dt = dt, .waits_for_gpu = false}, {}, progress);
  run->observer.follow(run->simulation(), view);
}

void ComparedRuns::match_physics() {
  ShownRun* const run = second();
  if (run == nullptr) return;
  try {
    run->run.reconfigure(with_variant(main().simulation().scene(),
                                      variant_of(run->simulation().scene(), are_two_universes())));
  } catch (const std::exception&) {
    join();  // rather than compare runs under different physics
    throw;
  }
}

void ComparedRuns::add(const std::function<void(Simulation&, Progress&)>& add_to, Progress& progress) {
  add_to(main().simulation(), progress);
  main().run.notice_new_particles();
  main().observer.notice_change(true);
  ShownRun* const run = second();
  if (run == nullptr) return;
  try {
    add_to(run->simulation(), Progress::unwatched());
    run->observer.notice_change(true);
  } catch (const Failure&) {
    join();  // rather than compare runs of different particles
  }
}

void ComparedRuns::restart(const std::function<Snapshot(Simulation&)>& state_of) {
  if (are_two_universes()) join();
  std::vector<Simulation> fresh;
  fresh.reserve(runs_.size());
  for (const auto& run : runs_) fresh.emplace_back(run->simulation().scene(), state_of(run->simulation()));
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    runs_[i]->run.replace(std::move(fresh[i]));
    runs_[i]->observer.notice_change(true);
  }
}

}  // namespace sombrero::studio
