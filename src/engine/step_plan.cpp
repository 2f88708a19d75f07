#include "engine/step_plan.h"

#include "scene/magnitudes.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

/// The part of a step that is put down to the clock's rounding errors.
constexpr double kClockRounding = 1e-6;

/// The longest step that goes evenly into the duration. It is dt itself if that does.
double even_step(double duration, double dt) {
  const double step = duration / steps_to_cover(duration, dt);
  return step > 0 && std::abs(step / dt - 1) > 1e-9 ? step : dt;
}

/// The number of the last multiple that a run has reached at this time, counted in its direction.
double multiples_reached(const Scene& scene, double time, double interval) {
  const double rounding = std::max(kClockRounding * std::min(*scene.dt, interval), 1e-14 * std::abs(time));
  return std::floor((scene.direction() * time + rounding) / interval);
}

}  // namespace

double steps_to_cover(double duration, double dt) {
  return std::max(1.0, std::ceil(duration / dt * (1 - 1e-12) - kClockRounding));
}

std::int64_t Simulation::steps_until(double end) const {
  const double needed = scene_.direction() * (end - time()) / *scene_.dt;
  if (needed < 0) {
    throw InputError("the time {} is {} the scene's time, {}; set backwards = {} to go there", end,
                     scene_.backwards ? "after" : "before", time(), !scene_.backwards);
  }
  if (!(needed <= 9e15))
    throw InputError("the time {} would take {:.2g} steps; use a longer dt", end, needed);
  return needed == 0 ? 0 : static_cast<std::int64_t>(steps_to_cover(needed, 1));
}

void Simulation::run_until(double end, const std::function<void()>& after_step, Progress& progress) {
  // Counted afresh each time, since `after_step` may change the step.
  for (std::int64_t left = steps_until(end); left > 0; left = left == 1 ? 0 : steps_until(end)) {
    left == 1 ? step_to(end, progress) : step(progress);
    if (after_step) after_step();
  }
  finish();
}

std::int64_t StepPlan::steps_left(const Simulation& simulation) const {
  if (!until) return 0;
  const std::int64_t whole_steps = simulation.steps_until(*until);
  if (!interval || whole_steps == 0) return whole_steps;
  const Scene& scene = simulation.scene();
  const double now = scene.direction() * simulation.time();
  const double end = scene.direction() * *until;
  const double first = (multiples_reached(scene, simulation.time(), *interval) + 1) * *interval;
  double steps = steps_to_cover(std::min(first, end) - now, even_step(first - now, *scene.dt));
  const double rest = (end - first) / usual_step(simulation);
  if (rest > kClockRounding) steps += steps_to_cover(rest, 1);
  return static_cast<std::int64_t>(std::min(steps, 9e15));
}

bool StepPlan::is_done(const Simulation& simulation) const {
  return until && simulation.scene().direction() * (*until - simulation.time()) <= 0;
}

double StepPlan::usual_step(const Simulation& simulation) const {
  return interval ? even_step(*interval, *simulation.scene().dt) : *simulation.scene().dt;
}

void StepPlan::check_interval(const Simulation& simulation, std::string_view name) const {
  constexpr double kMostOutputs = 1e7;
  if (!interval) return;
  if (until && std::abs(*until - simulation.time()) / *interval > kMostOutputs)
    throw InputError("{} {:g} would give over {:g} outputs; make it longer", name, *interval, kMostOutputs);
  if (*interval < 1e-12 * std::max(std::abs(simulation.time()), *simulation.scene().dt))
    throw InputError("{} {:g} is too short for the clock to count; make it longer", name, *interval);
}

bool StepPlan::step(Simulation& simulation, Progress& progress) const {
  const Scene& scene = simulation.scene();
  const double now = simulation.time();
  double length = *scene.dt;
  std::optional<double> end;
  const double reached = interval ? multiples_reached(scene, now, *interval) : 0;
  if (interval) {
    const double next = scene.direction() * (reached + 1) * *interval;
    // Three times 0.1 is meant as 0.3.
    if (steps_to_cover(std::abs(next - now), length) == 1) end = parse_number(fmt::format("{:.15g}", next));
    length = even_step(std::abs(next - now), length);
  }
  if (until) {
    // Each step so far may have rounded the clock, which must not cost one more step.
    const double rounding =
        std::min(1.2e-16 * std::abs(now) * static_cast<double>(simulation.steps()), 1e-3 * length);
    if (steps_to_cover(std::abs(*until - now) - rounding, length) == 1) end = until;
    if (!end && now + scene.direction() * length == now)
      throw InputError("dt = {:g} is too short for the clock to count at time {:g}", length, now);
  }
  if (simulation.step_counts().stepping != "fixed")
    require_finite_work(scene, simulation.frame(), simulation.halo_shapes(),
                        end ? std::abs(*end - now) : length);
  try {
    end ? simulation.step_to(*end, progress) : simulation.step(progress, length);
  } catch (const Failure&) {
    if (simulation.steps() == 0) rethrow_naming_extreme(simulation.scene());
    throw;
  }
  return interval && multiples_reached(simulation.scene(), simulation.time(), *interval) > reached;
}

}  // namespace sombrero
