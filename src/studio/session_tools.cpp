// What the tools and switches do to a Session.

#include "engine/simulation_access.h"
#include "studio/session.h"
#include "studio/tools/gas_brush.h"

namespace sombrero::studio {

void Session::steer(Simulation& simulation, double dt) const {
  if (controls_.attractor) attract(simulation, *controls_.attractor, dt);
  if (!tracked_ || !tracked_->piloted) return;
  const std::optional<std::uint32_t> row = RowMap(*known_, *simulation.state().columns)(tracked_->index);
  if (!row) return;
  constexpr float kResponse = 0.08F;  // per step; gives inertia, a top speed, and rest without thrust
  const double top_speed = 2 * scales_.speed / simulation.frame().speed;
  simulation.nudge({.steered = *row, .wanted_velocity = top_speed * controls_.thrust, .response = kResponse});
}

void Session::throw_in(const Projectile& projectile, bool piloted, Progress& progress) {
  runs_.add([&](Simulation& run, Progress& watched) { sombrero::throw_in(run, projectile, watched); },
            progress);
  notice_new_state();
  branch();
  if (piloted) tracked_ = {simulation().size() - 1, true};
}

void Session::set_dark_matter(bool present) {
  if (present == (removed_ == nullptr)) return;
  std::shared_ptr<const RemovedDarkMatter> taken;
  runs_.restart([&](Simulation& old) {
    Snapshot state = old.snapshot();
    if (present) {
      restore_dark_matter(state, old.scene(), *removed_);
    } else {
      taken = std::make_shared<const RemovedDarkMatter>(remove_dark_matter(state));
    }
    return state;
  });
  removed_ = std::move(taken);
  notice_new_state();
  branch();
}

void Session::pick(const render::Lens& lens, render::Point point, float reach) {
  const render::Subject subject = runs_.main().observer.subject(simulation());
  const std::span<const Record> positions = simulation().arrays().read(subject.positions);
  release();
  for (std::size_t i = 0; i < simulation().size(); ++i) {
    const std::optional<render::Point> at = lens.to_pixel(subject.display_position(positions[i]));
    if (!at || !controls_.view.shows(subject.identities->component[i]) || glm::distance(*at, point) >= reach)
      continue;
    reach = glm::distance(*at, point);
    tracked_ = {i};
  }
}

void Session::paint(const Stroke& stroke, const render::Lens& lens) {
  const std::vector<Brush::Kick> kicks =
      brush_.drag(stroke, simulation(), runs_.main().observer.subject(simulation()), controls_.view, lens);
  if (kicks.empty()) return;
  for (const auto& shown : runs_) {
    const double unit = shown->simulation().frame().speed;
    Simulation& run = shown->simulation();
    run.finish();
    BigVector<Record> velocities = run.arrays().copy_of(run.state().velocities());
    const RowMap in_run(*known_, *run.state().columns);
    for (const auto& [index, change] : kicks) {
      if (const std::optional<std::uint32_t> row = in_run(index))
        velocities[*row] += Record(change / unit, 0);
    }
    run.set_velocities(run.arrays().upload(std::move(velocities)));
    shown->observer.notice_change(false);
  }
  notice_push();
  branch();
}

void Session::add_gas(const Stroke& stroke, const render::Lens& lens) {
  if (!simulation().scene().gas.flows()) return;
  const Particles gas =
      gas_along(stroke, simulation(), runs_.main().observer.subject(simulation()), controls_.view, lens);
  if (gas.size() == 0) return;
  runs_.add(
      [&](Simulation& run, Progress& /*progress*/) { run.add(gas, run.state().columns->galaxy.back()); },
      Progress::unwatched());
  notice_new_state();
  branch();
}

Session::SavedState Session::saved_state() const {
  return {simulation().snapshot(), playback_.steps(), removed_, brush_};
}

void Session::go_back_to(const SavedState& saved) {
  runs_.restart([&](Simulation& /*old*/) { return saved.state; });
  playback_.set_steps(saved.steps);
  removed_ = saved.removed;
  notice_new_state();
  brush_ = saved.brush;
  branch();
}

}  // namespace sombrero::studio
