// Stepping a Simulation, and reaching its arrays.

#include "sombrero/engine/simulation.h"

#include "engine/cosmic_start.h"
#include "engine/propagator.h"
#include "particles/columns.h"

namespace sombrero {

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

Phase Simulation::phase() const {
  return {now_.positions,      now_.velocities, now_.time / frame_.time,
          now_.fine,           now_.gas,        now_.gas ? columns_ : nullptr,
          now_.expansion_work, now_.work,       now_.massless_work};
}

double Simulation::scale_factor_at(double time) const {
  return scene_.cosmology.expands() ? Expansion(scene_).at_time(time).scale_factor : 1;
}

std::optional<double> Simulation::redshift() const {
  return scene_.cosmology.expands() ? std::optional(redshift_at(scale_factor())) : std::nullopt;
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

void Simulation::step(Progress& progress, std::optional<double> dt) {
  if (rescue_.state && rescue_.age.seconds() * rescue_share_ > rescue_.cost) keep_rescue_copy();
  const double length = scene_.direction() * dt.value_or(*scene_.dt);
  propagator_->stepper().set_onlooker(onlooker_);
  Phase reached = propagator_->advance(phase(), length / frame_.time, scene_, identities_->mass, progress);
  Moment next{
      std::move(reached.positions), std::move(reached.velocities), now_.time + length,     now_.steps + 1,
      std::move(reached.fine),      std::move(reached.gas),        reached.expansion_work, reached.work,
      reached.massless_work};
  std::function<bool()> is_finite = propagator_->arrays().check_finite(next.positions, next.velocities);

  // A GPU's answer is collected one step late, when it is ready and this step keeps the device busy.
  verify_last_step();
  before_last_step_ = std::exchange(now_, std::move(next));
  last_step_is_finite_ = std::move(is_finite);
  if (device_ == Device::cpu) verify_last_step();
  if (reached.columns) identities_ = columns_ = std::move(reached.columns);
  if (!has_measured_columns(*columns_)) return;
  auto moved = std::make_shared<Particles>(*columns_);
  drop_measured_columns(*moved);
  identities_ = columns_ = std::move(moved);
}

void Simulation::step_to(double end, Progress& progress) {
  // The clock's rounding errors must not make a run that stops on the way differ from one that does not.
  const double length = std::abs(end - time());
  step(progress, std::abs(length / *scene_.dt - 1) < 1e-9 ? *scene_.dt : length);
  now_.time = end;
}

void Simulation::verify_last_step() {
  if (!last_step_is_finite_) return;
  const bool is_finite = std::exchange(last_step_is_finite_, nullptr)();
  Moment before = std::exchange(before_last_step_, {});
  if (is_finite) return;
  now_ = std::move(before);
  if (scene_.integrator == Integrator::hermite && step_counts().stepping != "fixed") {
    throw Diverged(
        "two bodies collided in step {}, so the run stopped at time {:g}; give a softening above 0 to let "
        "them pass",
        now_.steps + 1, now_.time);
  }
  throw Diverged("step {} threw a particle beyond the range of numbers, so the run stopped at time {:g}. {}",
                 now_.steps + 1, now_.time,
                 scene_.gas.flows() ? "Gas needs individual stepping, a shorter dt, or a lower gas.courant"
                 : *scene_.softening == 0 ? "Close pairs need a softening above 0, or a shorter dt"
                                          : "Shorten dt, or raise the softening");
}

void Simulation::finish() {
  propagator_->arrays().wait();
  verify_last_step();
}

void Simulation::edit_velocities(
    const std::function<void(std::span<const Record>, std::span<Record>)>& edit) {
  verify_last_step();
  BigVector<Record> velocities = propagator_->arrays().copy_of(now_.velocities);
  edit(read(now_.positions).first(size()), std::span(velocities).first(size()));
  set_velocities(propagator_->arrays().upload(std::move(velocities)));
}

void Simulation::nudge(const Nudge& change) {
  set_velocities(
      propagator_->arrays().nudge(now_.positions, now_.velocities, change, size(), frame_.periodic));
}

// Those that have not changed keep their digits.
void Simulation::set_velocities(Array velocities) {
  if (now_.fine) {
    auto fine = std::make_shared<FineState>(*now_.fine);
    const std::span<const Record> before = now_.velocities->host_records();
    const std::span<const Record> after = velocities->host_records();
    for (std::size_t i = 0; i < after.size(); ++i) {
      if (after[i] != before[i]) fine->velocities[i] = after[i];
    }
    now_.fine = std::move(fine);
  }
  now_.velocities = std::move(velocities);
}

Simulation::StepCounts Simulation::step_counts() const {
  const Stepper& stepper = propagator_->stepper();
  return {stepper_for(scene_, device_).name, stepper.particle_steps(), stepper.deepest_level()};
}

std::span<const Record> Simulation::read(const Array& records) { return propagator_->arrays().read(records); }

std::shared_ptr<RecordSample> Simulation::sample(const Array& records,
                                                 std::span<const std::uint32_t> indices) {
  return propagator_->arrays().sample(records, indices);
}

const std::vector<RigidHalo>& Simulation::halo_shapes() const { return propagator_->halos(); }

}  // namespace sombrero
