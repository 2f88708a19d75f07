// A Simulation's state in main memory: snapshots, saved states, and the copy that outlives a GPU.

#include "engine/propagator.h"
#include "physics/gas/gas_columns.h"
#include "sombrero/engine/simulation.h"

namespace sombrero {

Snapshot Simulation::snapshot_of(std::span<const Record> positions, std::span<const Record> velocities,
                                 double time, const FineState* fine) const {
  Snapshot result{*columns_,
                  halo_shapes(),
                  time,
                  stated_units_,
                  nullptr,
                  extras_,
                  scene_.cosmology.expands() ? scale_factor_at(time) : 0};
  const auto convert = [&](const auto& records, std::vector<Vec3>& values, Vec3 RigidHalo::*of_halo,
                           const Vec3& origin, double unit) {
    values.resize(size());
#pragma omp parallel for if (size() > kRecordsWorthThreads)
    for (std::size_t i = 0; i < size(); ++i) values[i] = origin + unit * Vec3(records[i]);
    for (std::size_t h = 0; h < result.halos.size(); ++h)
      result.halos[h].*of_halo = origin + unit * Vec3(records[size() + h]);
  };
  const auto convert_both = [&](const auto& places, const auto& speeds) {
    convert(places, result.particles.position, &RigidHalo::position, frame_.origin, frame_.length);
    convert(speeds, result.particles.velocity, &RigidHalo::velocity, Vec3(0), frame_.speed);
  };
  fine != nullptr ? convert_both(fine->positions, fine->velocities) : convert_both(positions, velocities);
  if (now_.gas) gas::fill_columns(*now_.gas, frame_, scene_.axes(), result.particles);
  return result;
}

std::shared_ptr<const Particles> Simulation::present_columns() const {
  if (!now_.gas) return columns_;
  auto columns = std::make_shared<Particles>(*columns_);
  gas::fill_columns(*now_.gas, frame_, scene_.axes(), *columns);
  return columns;
}

void Simulation::describe_solver(SolverState& state) const {
  state.scene = scene_;
  state.frame = frame_;
  state.unwrap_centre = unwrap_centre_;
  state.reach = reach_;
  state.steps = now_.steps;
  state.expansion_work = now_.expansion_work;
  state.work = now_.work;
  state.massless_work = now_.massless_work;
}

std::shared_ptr<SolverState> Simulation::solver_state() {
  verify_last_step();
  auto state = std::make_shared<SolverState>();
  describe_solver(*state);
  // First, since reading the rest proves that a GPU is alive.
  state->memory = propagator_->forces().solver().memory();
  state->positions = propagator_->arrays().copy_of(now_.positions);
  state->velocities = propagator_->arrays().copy_of(now_.velocities);
  state->fine = now_.fine;
  state->gas = now_.gas;
  propagator_->stepper().save(phase(), *state);
  return state;
}

void Simulation::keep_rescue_copy() {
  finish();
  const Stopwatch watch;
  rescue_ = {solver_state(), now_.time, watch.seconds()};
}

Snapshot Simulation::snapshot() {
  if (rescue_.state) {
    keep_rescue_copy();
    return snapshot_of(rescue_.state->positions, rescue_.state->velocities, now_.time);
  }
  return snapshot_of(now_.positions->host_records(), now_.velocities->host_records(), now_.time,
                     now_.fine.get());
}

Snapshot Simulation::saved_state() {
  Snapshot result = snapshot();
  result.solver = rescue_.state ? std::make_shared<SolverState>(*rescue_.state) : solver_state();
  return result;
}

void Simulation::recover_on_cpu() {
  if (!rescue_.state) return;
  Snapshot kept = snapshot_of(rescue_.state->positions, rescue_.state->velocities, rescue_.time);
  kept.solver = rescue_.state;
  Scene scene = scene_;
  scene.device = Device::cpu;
  start_from(std::move(scene), std::move(kept));
  last_step_is_finite_ = nullptr;
  before_last_step_ = {};
}

}  // namespace sombrero
