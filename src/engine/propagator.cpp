#include "engine/propagator.h"

#include "compute/cpu/ordered_sum.h"
#include "gravity/force_setup.h"
#include "modules/modules.h"
#include "stepping/float_pairs.h"

namespace sombrero {

Propagator::Propagator(RunContext context, Store& state, bool resumes) : context_(std::move(context)) {
  context_.steps_are_fixed = stepper_for(context_.scene, context_.device).name == "fixed";
  build(state);
  if (!resumes) {
    for (const auto& module : modules()) module->start(state);
  }
  state.remove_exported_fields();
  built_for_ = state.columns;
}

void Propagator::build(const Store& state) {
  const auto& [scene, device, frame, setup, halos, clock, steps_are_fixed, unused] = context_;
  parts_.forces = std::make_unique<ForceSum>(scene.method, device, setup, halos.size());
  context_.arrays = &forces().arrays();
  parts_.modules = make_modules(context_, state);
  const bool can_be_pushed =
      !halos.empty() || (setup.count > 1 && setup.total_mass > 0) ||
      std::ranges::any_of(modules(), [](const auto& module) { return module->moves_bodies(); });
  Hosts all(scene, halos, frame, least_core_for(can_be_pushed));
  std::unique_ptr<HostForces> term = device == Device::gpu
                                         ? make_gpu_host_forces(std::move(all), setup, arrays())
                                         : std::make_unique<HostForces>(std::move(all), setup, arrays());
  parts_.host_forces = term.get();
  forces().add(std::move(term));
  auto meter = std::make_unique<WorkMeter>(scene, host_forces(), arrays(), frame, halos);
  parts_.work = meter.get();
  forces().add(std::move(meter));
  make_stepper();
}

void Propagator::make_stepper() {
  parts_.stepper = stepper_for(context_.scene, context_.device)
                       .make({context_, forces(), monitor, modules(), &host_forces().hosts(), parts_.work,
                              parts_.host_forces});
}

void Propagator::change_scene(const Scene& scene) {
  const bool keeps_stepper =
      stepper_for(scene, context_.device).make == stepper_for(context_.scene, context_.device).make;
  context_.scene = scene;
  context_.clock = Clock(scene, context_.frame);
  if (!keeps_stepper) make_stepper();
}

Propagator& Propagator::for_state(const Store& state) {
  if (state.columns != built_for_ && state.columns->mass != built_for_->mass) {
    const Store on_host = to_host(state);
    const std::vector<float> memory = forces().solver().memory();
    // A saved run keeps this value, so it must not depend on when the solver is rebuilt.
    const double max_coordinate = context_.setup.max_coordinate;
    context_.setup =
        make_force_setup(context_.scene, context_.frame, *state.columns, on_host.view(kPositions));
    context_.setup.max_coordinate = max_coordinate;
    Parts old = std::exchange(parts_, {});
    try {
      build(on_host);
    } catch (...) {
      parts_ = std::move(old);
      context_.arrays = &forces().arrays();
      throw;
    }
    forces().solver().recall(memory);
    forces().take_timing_from(*old.forces);
  }
  built_for_ = state.columns;
  return *this;
}

Store Propagator::to_host(Store state) const {
  state.collect_late_work(state.late_work.size());
  if (context_.device == Device::cpu) return state;
  for (const Store::Entry& entry : state.entries()) {
    if (entry.layout->is_on_device) state.set(*entry.layout, host_array(arrays().copy_of(entry.array)));
  }
  join_float_pairs(state, context_.frame.periodic);
  return fields_to_host(std::move(state));
}

Store Propagator::fields_to_host(Store state) const {
  if (context_.device == Device::cpu) return state;
  for (const auto& module : modules()) module->to_host(state);
  return state;
}

Store Propagator::to_device(Store state) const {
  if (context_.device == Device::cpu) return state;
  split_into_float_pairs(state, context_.frame.periodic);
  for (const Store::Entry& entry : state.entries()) {
    const std::span<const Record> records = entry.array->host_records();
    if (entry.layout->is_on_device)
      state.set(*entry.layout, arrays().upload({records.begin(), records.end()}));
  }
  for (const auto& module : modules()) module->to_device(state);
  return state;
}

Store Propagator::advance(Store state, double length, Progress& progress) {
  monitor.deepest_level = 0;
  monitor.since_preview = {};
  const std::size_t earlier_work = state.late_work.size();
  const Clock& clock = context_.clock;
  double time = state.time / context_.frame.time;
  double energy = for_state(state).expansion_energy(state, time, progress);
  for (double left = length; left != 0;) {
    double longest = clock.longest_interval(time);
    for (const auto& module : for_state(state).modules())
      longest = std::min(longest, module->longest_interval(state, time, std::abs(length)));
    const double count = std::ceil(std::abs(left) / longest), duration = count > 1 ? left / count : left;
    const Interval interval = clock.interval(time, duration);
    if (interval.length != 0) advance_interval(state, interval, progress);
    time = interval.end;
    left -= duration;

    if (!clock.expands()) continue;
    const double before = std::exchange(energy, expansion_energy(state, time, progress));
    state.expansion_work += (before + energy) / 2 * interval.scale_factor * (interval.expansion.growth - 1);
    if (left != 0) monitor.show([&] { return arrays().wait(), state.positions(); });
  }
  state.collect_late_work(earlier_work);  // while this step keeps the device busy
  return state;
}

void Propagator::advance_interval(Store& state, const Interval& interval, Progress& progress) {
  for (std::size_t k = modules().size(); k-- > 0;) modules()[k]->before_interval(state, interval);
  parts_.work->begin({state.positions(), interval.start, interval.length, context_.drag(),
                      !context_.steps_are_fixed, state.columns->mass});
  stepper().advance(state, interval, progress);
  parts_.work->finish(state, interval.end);

  // Velocities and energies are supercomoving within an interval, and physical between intervals.
  if (const double growth = interval.expansion.growth; growth != 1) {
    state.set(kVelocities, arrays().combine(state.velocities(), 1 / growth, 0, state.velocities(), false));
    state.scale_durations(growth);
  }
  for (const auto& module : modules()) module->after_interval(state, interval);
  if (const std::span<const std::uint32_t> rows = stepper().absorbed(); !rows.empty()) state.remove(rows);
}

// The Layzer-Irvine equation (Layzer 1963; Irvine 1961) is d(a E) / da = -(K + M), for the total energy E,
// the kinetic energy K, and the modules' terms M. This returns K + M, in the scene's units, or 0 in static
// space.
double Propagator::expansion_energy(const Store& state, double time, Progress& progress) {
  if (!context_.clock.expands()) return 0;
  const std::span<const Record> bodies = state.view(kPositions), velocities = state.view(kVelocities);
  double kinetic = 0;
  if (bodies.empty()) {
    const Array& gravity = stepper().accelerations(state, time, progress);
    kinetic = host_forces()
                  .sum_energies(state.positions(), state.velocities(), gravity, time)
                  .value_or(EnergySums())
                  .kinetic;
  } else {
    const glm::dvec4 sums = cpu::ordered_sum({0, bodies.size()}, [&](std::size_t i) {
      return glm::dvec4(Vec3(bodies[i]),
                        bodies[i].w * glm::dot(Vec3(velocities[i]), Vec3(velocities[i])) / 2);
    });
    kinetic = std::isfinite(sums.x + sums.y + sums.z) ? sums.w : NAN;
  }
  double energy = kinetic * context_.frame.mass * square(context_.frame.speed);
  for (const auto& module : modules()) energy += module->expansion_energy(state);
  if (!std::isfinite(energy)) throw NonFiniteState();
  return energy;
}

}  // namespace sombrero
