// A Simulation's state in main memory: snapshots, saved states, and the copy that outlives a GPU.

#include "engine/simulation_states.h"

namespace sombrero {

Checkpoint Simulation::checkpoint_of(Store on_host) const {
  const RunContext& context = propagator_->context();
  const double time = on_host.time;
  return {{scene_, frame(), std::move(on_host), states_->origin.unwrap_centre, context.setup.max_coordinate},
          {.halos = context.halos,
           .time = time,
           .stated_units = states_->origin.stated_units,
           .extras = states_->origin.extras,
           .scale_factor = context.clock.expands() ? context.clock.scale_factor_at(time) : 0}};
}

Checkpoint Simulation::checkpoint() {
  finish();
  const Stopwatch watch;
  // First, since reading the arrays afterwards proves that a GPU was still working.
  std::vector<float> memory = propagator_->forces().solver().memory();
  Store store = state();
  if (!memory.empty())
    store.set(kAccelerations, propagator_->stepper().accelerations_of_last_step(store.positions()));
  Checkpoint result = checkpoint_of(propagator_->to_host(std::move(store)));
  result.solver.memory = std::move(memory);
  if (device_ == Device::gpu) {
    states_->rescue = result;
    states_->rescue_seconds = watch.seconds();
    states_->rescue_age = {};
  }
  return result;
}

Snapshot Simulation::snapshot() {
  return (device_ == Device::gpu ? checkpoint() : checkpoint_of(state())).snapshot();
}

Snapshot Simulation::saved_state() { return checkpoint().saved_state(); }

std::shared_ptr<const Particles> Simulation::present_columns() const {
  return checkpoint_of(propagator_->fields_to_host(state())).columns();
}

void Simulation::set_rescue_share(double share) { states_->rescue_share = share; }

void Simulation::recover_on_cpu() {
  if (!states_->rescue) return;
  Scene scene = scene_;
  scene.device = Device::cpu;
  start_from(std::move(scene), states_->rescue->saved_state());
}

}  // namespace sombrero
