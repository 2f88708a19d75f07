#pragma once

#include "engine/simulation_access.h"
#include "run/run.h"
#include "studio/observer.h"

namespace sombrero::studio {

/// A Run, with the Observer that turns it into a picture. In the run loop, it keeps that up to date for the
/// scene's own view.
struct ShownRun : StepObserver {
  ShownRun(Run started, Observer its_observer) : run(std::move(started)), observer(std::move(its_observer)) {}

  Simulation& simulation() { return run.simulation(); }

  /// Shows another file of a series. Returns whether it has the same particles. Their trails continue only if
  /// it also `is_next` in the series.
  bool show_file(Snapshot state, bool is_next, const View& view) {
    const std::shared_ptr<const Particles> before = simulation().state().columns;
    run.replace(Simulation(simulation().scene(), std::move(state)));
    const bool has_same_particles = before->id == simulation().state().columns->id;
    observer.notice_change(!has_same_particles || !is_next);
    observer.follow(simulation(), view);
    return has_same_particles;
  }

  [[nodiscard]] std::int64_t steps_until_due(const Simulation& stepped) const override {
    return stepped.scene().view.trails > 0 ? 1 : INT64_MAX;
  }
  void after_step(Simulation& stepped, PlannedStep& /*step*/, Progress& /*progress*/) override {
    observer.follow(stepped, stepped.scene().view);
  }
  void after_recovery(Simulation& /*recovered*/, std::int64_t /*steps_lost*/) override {
    observer.notice_change(true);
  }

  Run run;
  Observer observer;
};

/// For StartOptions::inspect. Fits the picture's centre and scale to the source's starting state.
inline auto fit_stage(render::Stage& stage, const Source& source) {
  return
      [&](const Snapshot& start) { stage = render::stage_for(source.scene, start.particles, start.halos); };
}

}  // namespace sombrero::studio
