#include "engine/step_plan.h"

#include "engine/simulation_access.h"
#include "scene/magnitudes.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

/// The part of a step that is put down to the clock's rounding errors.
constexpr double kClockRounding = 1e-6;

/// At least 1. A resumed run's clock has gathered rounding errors, which must not cost it one more step.
double steps_to_cover(double duration, double dt) {
  return std::max(1.0, std::ceil(duration / dt * (1 - 1e-12) - kClockRounding));
}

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

std::int64_t StepPlan::steps_left(const Simulation& simulation) const {
  if (!until) return steps.value_or(0);
  const std::int64_t limit = steps.value_or(INT64_MAX);
  const std::int64_t whole_steps = simulation.steps_until(*until);
  if (!interval || whole_steps == 0) return std::min(whole_steps, limit);
  const Scene& scene = simulation.scene();
  const double now = scene.direction() * simulation.time();
  const double end = scene.direction() * *until;
  const double first = (multiples_reached(scene, simulation.time(), *interval) + 1) * *interval;
  double count = steps_to_cover(std::min(first, end) - now, even_step(first - now, *scene.dt));
  const double rest = (end - first) / usual_step(simulation);
  if (rest > kClockRounding) count += steps_to_cover(rest, 1);
  return std::min(static_cast<std::int64_t>(std::min(count, 9e15)), limit);
}

double StepPlan::usual_step(const Simulation& simulation) const {
  return interval ? even_step(*interval, *simulation.scene().dt) : *simulation.scene().dt;
}

void StepPlan::check_interval(const Simulation& simulation, std::string_view name) const {
  constexpr double kMaxOutputs = 1e7;
  if (!interval) return;
  if (until && std::abs(*until - simulation.time()) / *interval > kMaxOutputs)
    throw InputError("{} {:g} would give over {:g} outputs; make it longer", name, *interval, kMaxOutputs);
  if (*interval < 1e-12 * std::max(std::abs(simulation.time()), *simulation.scene().dt))
    throw InputError("{} {:g} is too short for the clock to count; make it longer", name, *interval);
}

bool StepPlan::is_done(const Simulation& simulation, std::int64_t steps_taken) const {
  return (steps && steps_taken >= *steps) ||
         (until && simulation.scene().direction() * (*until - simulation.time()) <= 0);
}

PlannedStep StepPlan::next_step(const Simulation& simulation, std::int64_t steps_taken,
                                std::int64_t most) const {
  const Scene& scene = simulation.scene();
  const double now = simulation.time();
  double length = dt.value_or(*scene.dt);
  std::optional<double> end;
  auto joined = static_cast<double>(steps ? std::min(most, *steps - steps_taken) : most);
  if (interval) {
    const double next = scene.direction() * (multiples_reached(scene, now, *interval) + 1) * *interval;
    // Three times 0.1 is meant as 0.3.
    if (steps_to_cover(std::abs(next - now), length) == 1) end = parse_number(fmt::format("{:.15g}", next));
    joined = std::min(joined, steps_to_cover(std::abs(next - now), length) - 1);
    length = even_step(std::abs(next - now), length);
  }
  if (until) {
    // Each step so far may have rounded the clock, which must not cost one more step.
    const double rounding =
        std::min(1.2e-16 * std::abs(now) * static_cast<double>(simulation.steps()), 1e-3 * length);
    const double left = steps_to_cover(std::abs(*until - now) - rounding, length);
    if (left == 1) end = until;
    joined = std::min(joined, left - 1);
    if (!end && now + scene.direction() * length == now)
      throw InputError("dt = {:g} is too short for the clock to count at time {:g}", length, now);
  }
  if (end) length = std::abs(*end - now);
  if (simulation.step_counts().stepping != "fixed")
    require_finite_work(scene, simulation.frame(), simulation.halo_shapes(), length);
  const auto count = static_cast<std::int64_t>(std::max(joined, 1.0));
  return {steps_taken + count, length, end, count};
}

bool StepPlan::has_ended_interval(const Simulation& simulation, double since) const {
  const Scene& scene = simulation.scene();
  return interval &&
         multiples_reached(scene, simulation.time(), *interval) > multiples_reached(scene, since, *interval);
}

}  // namespace sombrero
