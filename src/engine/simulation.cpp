// Stepping a Simulation, and changing its velocities.

#include "engine/cosmic_start.h"
#include "engine/simulation_states.h"
#include "scene/module_declaration.h"

namespace sombrero {

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

const Store& Simulation::state() const { return states_->now; }
const Frame& Simulation::frame() const { return states_->frame; }
ArrayOps& Simulation::arrays() const { return propagator_->arrays(); }
const std::vector<RigidHalo>& Simulation::halo_shapes() const { return propagator_->context().halos; }
double Simulation::time() const { return state().time; }
std::int64_t Simulation::steps() const { return state().steps; }
std::size_t Simulation::size() const { return state().size(); }
double Simulation::work() const { return state().all_work().x; }
double Simulation::massless_work() const { return state().all_work().y; }
double Simulation::scale_factor() const { return propagator_->context().clock.scale_factor_at(time()); }

std::optional<double> Simulation::redshift() const {
  return propagator_->context().clock.expands() ? std::optional(redshift_at(scale_factor())) : std::nullopt;
}

double Simulation::time_at_redshift(double redshift) const {
  const double end = age_at_redshift(scene_, redshift);
  if (std::abs(end / time() - 1) < 1e-10) return time();
  if (scene_.direction() * (end - time()) < 0) {
    throw InputError("the redshift {:g} is {} the scene's, {:g}; set backwards = {} to go there", redshift,
                     scene_.backwards ? "after" : "before", redshift_at(scale_factor()), !scene_.backwards);
  }
  return end;
}

std::int64_t Simulation::steps_at_once() const { return propagator_->stepper().steps_at_once(); }

void Simulation::take_steps(std::int64_t count, std::optional<double> dt, Progress& progress) try {
  States& states = *states_;
  if (states.rescue && states.rescue_age.seconds() * states.rescue_share > states.rescue_seconds)
    checkpoint();
  const double length = scene_.direction() * dt.value_or(*scene_.dt);
  Store next = propagator_->advance(states.now, static_cast<double>(count) * length / frame().time, progress);
  for (std::int64_t k = 0; k < count; ++k) next.time += length;  // rounded as in single steps
  next.steps += count;
  if (has_derived_fields(*next.columns)) drop_derived_fields(next.edit_columns());
  std::function<bool()> is_finite = arrays().check_finite(next.positions(), next.velocities());

  // A GPU's answer is collected one step late, when it is ready and this step keeps the device busy.
  verify_last_step();
  states.before_last_step = std::exchange(states.now, std::move(next));
  states.last_step_is_finite = std::move(is_finite);
  if (device_ == Device::cpu) verify_last_step();
} catch (const NonFiniteState&) {
  verify_last_step();
  throw_diverged();
}

void Simulation::step_to(double end, Progress& progress) {
  // The clock's rounding errors must not make a run that stops on the way differ from one that does not.
  const double length = std::abs(end - time());
  step(progress, std::abs(length / *scene_.dt - 1) < 1e-9 ? *scene_.dt : length);
  states_->now.time = end;
}

void Simulation::verify_last_step() {
  if (!states_->last_step_is_finite) return;
  const bool is_finite = std::exchange(states_->last_step_is_finite, nullptr)();
  Store before = std::exchange(states_->before_last_step, {});
  if (is_finite) return;
  states_->now = std::move(before);
  throw_diverged();
}

void Simulation::throw_diverged() const {
  if (scene_.follows_encounters() && step_counts().stepping != "fixed") {
    throw Diverged(
        "point masses collided in step {}, too closely to be regularised, so the run stopped at time {:g}; "
        "give them a radius to merge them, or a softening to let them pass",
        steps() + 1, time());
  }
  if (scene_.integrator == Integrator::rkn8 && step_counts().stepping != "fixed") {
    throw Diverged(
        "a particle fell onto a point mass, or beyond the range of numbers, so the run stopped at time {:g}; "
        "give a softening above 0 to let it pass",
        time());
  }
  const ModuleDeclaration* const module = module_with_forces(scene_);
  throw Diverged("step {} threw a particle beyond the range of numbers, so the run stopped at time {:g}. {}",
                 steps() + 1, time(),
                 module != nullptr        ? module->advice
                 : *scene_.softening == 0 ? "Close pairs need a softening above 0, or a shorter dt"
                                          : "Shorten dt, or raise the softening");
}

void Simulation::finish() {
  arrays().wait();
  verify_last_step();
}

void Simulation::nudge(const Nudge& change) {
  set_velocities(arrays().nudge(state().positions(), state().velocities(), change, size(), frame().periodic));
}

// A velocity that has not changed keeps its float64 digits.
void Simulation::set_velocities(Array velocities) {
  const std::span<Vec3> precise = states_->now.edit(kVelocities64);
  const std::span<const Record> before = state().view(kVelocities), after = velocities->host_records();
  for (std::size_t i = 0; i < precise.size(); ++i) {
    if (after[i] != before[i]) precise[i] = after[i];
  }
  states_->now.set(kVelocities, std::move(velocities));
}

Simulation::StepCounts Simulation::step_counts() const {
  return {stepper_for(scene_, device_).name, propagator_->monitor.particle_steps,
          propagator_->monitor.deepest_level};
}

}  // namespace sombrero
