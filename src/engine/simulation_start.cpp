// Starting a Simulation, and changing its physics or its particles on the way.

#include <numeric>

#include "engine/cosmic_start.h"
#include "engine/device_choice.h"
#include "engine/fitting.h"
#include "engine/gas_check.h"
#include "engine/host_start.h"
#include "engine/preset_step.h"
#include "engine/simulation_states.h"
#include "engine/step_check.h"
#include "gravity/distant_groups.h"
#include "gravity/force_setup.h"
#include "io/particle_checks.h"
#include "particles/columns.h"
#include "scene/combinations.h"
#include "scene/magnitudes.h"
#include "scene/module_declaration.h"
#include "scene/particle_softening.h"
#include "scene/test_particles.h"
#include "sombrero/core/setting_text.h"

namespace sombrero {
namespace {

void require_valid(const Particles& particles) {
  const std::size_t count = particles.size();
  for_required_columns(
      [&](const auto& column) {
        if (column.size() == count) return;
        throw InputError(
            "the particles have {} masses, but another column has {} entries; fill them with add() or "
            "resize()",
            count, column.size());
      },
      particles);
  if (count == 0) throw InputError("there are no particles to simulate");
  io::check_values(particles, {0, count}, "the particles");
}

/// Sets two arrays from the particles' and the rigid halos' positions and velocities.
template <class T>
void set_motion(Store& state, const ArrayOf<T>& position_key, const ArrayOf<T>& velocity_key,
                const Snapshot& snapshot, const Frame& frame) {
  const Particles& particles = snapshot.particles;
  const std::size_t count = particles.size();
  BigVector<T> positions(count + snapshot.halos.size()), velocities(positions.size());
  const auto set = [&](std::size_t i, double mass, const Vec3& x, const Vec3& v) {
    if constexpr (std::is_same_v<T, Record>) {
      positions[i] = frame.position_record(x, mass);
      velocities[i] = Record(v / frame.speed, 0);
    } else {
      positions[i] = fine_position(frame, x);
      velocities[i] = v / frame.speed;
    }
  };
#pragma omp parallel for if (count > kRecordsWorthThreads)
  for (std::size_t i = 0; i < count; ++i)
    set(i, particles.mass[i], particles.position[i], particles.velocity[i]);
  for (std::size_t h = 0; h < snapshot.halos.size(); ++h)
    set(count + h, snapshot.halos[h].mass, snapshot.halos[h].position, snapshot.halos[h].velocity);
  state.set(position_key, host_array(std::move(positions)));
  state.set(velocity_key, host_array(std::move(velocities)));
}

void free_motion(Particles& particles) {
  particles.position = std::vector<Vec3>();
  particles.velocity = std::vector<Vec3>();
}

/// Solvers need a total mass near 1. Changing the unit of mass by 4^k changes the unit of speed by 2^k, which
/// rounds no value.
void fit_unit_of_mass(Store& state, Frame& frame) {
  const double total =
      std::accumulate(state.columns->mass.begin(), state.columns->mass.end(), 0.0) / frame.mass;
  if (total == 0) return;
  const int k = static_cast<int>(std::ceil(std::log2(total / kMaxTotalMass) / 2));
  frame.mass = std::ldexp(frame.mass, 2 * k);
  frame.speed = std::ldexp(frame.speed, k);
  frame.time = std::ldexp(frame.time, -k);
  for (Record& body : state.edit(kPositions)) body.w = std::ldexp(body.w, -2 * k);
  for (Record& velocity : state.edit(kVelocities)) velocity *= std::ldexp(1.0F, -k);
  state.scale_durations(std::ldexp(1.0, k));
}

}  // namespace

Simulation::Simulation(Scene scene, Snapshot start) : states_(std::make_unique<States>()) {
  require_valid(start.particles);
  drop_stale_columns(start.particles);
  const Scene given = scene;
  try {
    start_from(std::move(scene), std::move(start));
  } catch (const std::exception&) {
    rethrow_naming_extreme(given);
  }
}

void Simulation::start_from(Scene scene, Snapshot start) {
  validate(scene);
  Particles& particles = start.particles;
  if (scene.dimensions == 2) start.flatten();
  attach_hosts(scene, start);
  require_compatible(scene, !start.halos.empty());
  resolve_cosmology(scene, start);
  prepare_modules(scene, start);
  if (!propagator_) require_plausible_density(scene, start);
  const bool fits_step = !scene.dt;
  fit_to_particles(scene, start);

  const SolverState* const saved = start.solver.get();
  const bool resumes = saved != nullptr && saved->suits(scene) && saved->describes(start);
  const Frame frame = resumes ? saved->frame : Frame(scene, particles);
  Store state = resumes ? saved->whole_store(start) : Store();
  state.time = start.time;
  state.steps = saved != nullptr ? saved->store.steps : states_->now.steps;
  if (!resumes) set_motion(state, kPositions, kVelocities, start, frame);
  ForceSetup setup = make_force_setup(scene, frame, particles, state.view(kPositions));
  // Only individual steps keep the float64 positions that a distant cluster needs.
  if (scene.stepping == Stepping::automatic && allows_individual_steps(scene) && !resumes &&
      has_distant_cluster(setup, state.view(kPositions)))
    scene.stepping = Stepping::individual;
  if (stepper_for(scene, Device::cpu).needs_float64 && !state.has(kPositions64))
    set_motion(state, kPositions64, kVelocities64, start, frame);
  free_motion(particles);
  state.columns = std::make_shared<Particles>(std::move(particles));

  DeviceChoice choice =
      after_gas_check(scene, choose_device(scene.method, allowed_device(scene, !start.halos.empty()), setup,
                                           state.view(kPositions).first(setup.count)));
  if (!stepper_for(scene, choice.device).needs_float64) state.drop_float64();
  // The GPU's blur sizes its first root by the reach, so there it must be the present one.
  if (resumes && choice.device == Device::cpu) setup.max_coordinate = saved->reach;
  const Vec3 first_centre = propagator_ && frame.periodic ? states_->origin.unwrap_centre : frame.origin;
  install({std::move(scene), choice.device, frame, std::move(setup), std::move(start.halos)},
          std::move(state),
          {resumes ? saved->unwrap_centre : first_centre, start.stated_units, std::move(start.extras)},
          resumes ? saved : nullptr);
  device_note_ = std::move(choice.note);
  if (fits_step) shorten_fitted_step(*this, Progress::unwatched());
}

void Simulation::install(RunContext context, Store state, Origin origin, const SolverState* resumed) {
  auto next = std::make_unique<Propagator>(std::move(context), state, resumed != nullptr);
  // Callers cache what they derive from the columns by their address.
  if (propagator_ && have_equal_columns(*state.columns, *states_->now.columns))
    state.columns = states_->now.columns;
  Store now = next->for_state(state).to_device(state);
  if (resumed != nullptr) next->forces().solver().recall(resumed->memory);
  if (now.has(kAccelerations))
    next->stepper().keep_accelerations(now.positions(), now.entry(kAccelerations).array);
  now.set(kAccelerations, nullptr);
  if (propagator_) {
    next->forces().take_timing_from(propagator_->forces());
    next->monitor.preview = propagator_->monitor.preview;
  }

  // The change of state below cannot fail.
  propagator_ = std::move(next);
  scene_ = propagator_->context().scene;
  device_ = propagator_->context().device;
  states_->frame = propagator_->context().frame;
  states_->origin = std::move(origin);
  states_->now = std::move(now);
  states_->before_last_step = {};
  states_->last_step_is_finite = nullptr;
  states_->rescue.reset();
  if (device_ == Device::cpu) return;
  constexpr double kSecondsPerParticle = 1e-8;  // an estimate, until a copy has been timed
  states_->rescue = checkpoint_of(std::move(state));
  if (resumed != nullptr) states_->rescue->solver.memory = resumed->memory;
  states_->rescue_seconds = kSecondsPerParticle * static_cast<double>(size());
  states_->rescue_age = {};
}

void Simulation::reconfigure(const Scene& edited) {
  const Scene scene = with_resolved_hosts(edited, scene_);
  const bool is_resolved = scene.dt && scene.integrator != Integrator::automatic &&
                           !(scene.stepping == Stepping::automatic && has_outdated_preset_step(scene));
  const auto kind_of = [&](const Scene& one) {
    const bool is_special = one.follows_encounters() || one.integrator == Integrator::rkn8;
    return std::pair(stepper_for(one, device_).name, is_special ? one.integrator : Integrator::leapfrog);
  };
  if (is_resolved && !needs_new_solver(scene_, scene) && kind_of(scene) == kind_of(scene_)) {
    validate(scene);
    require_compatible(scene, !halo_shapes().empty());
    propagator_->change_scene(scene);
    scene_ = scene;
    return;
  }
  Snapshot now = snapshot();
  if (frame().periodic) {
    const Vec3 centre = states_->origin.unwrap_centre;
    const auto unwrap = [&](Vec3& x) { x = centre + nearest_image(x - centre, scene_.periodic); };
    for (Vec3& x : now.particles.position) unwrap(x);
    for (RigidHalo& halo : now.halos) unwrap(halo.position);
  }
  Scene changed = scene;
  if (scene_.own_softenings && scene.softening != scene_.softening) changed.own_softenings = false;
  start_from(std::move(changed), std::move(now));
}

void Simulation::add(Particles more, std::optional<std::uint16_t> galaxy) {
  require_valid(more);
  require_memory_for(size() + more.size());
  finish();
  std::iota(more.id.begin(), more.id.end(), std::ranges::max(state().columns->id) + 1);
  std::ranges::fill(more.galaxy, galaxy.value_or(state().columns->galaxy_count()));
  Snapshot added{std::move(more)};
  if (scene_.dimensions == 2) added.flatten();
  std::vector<double> masses = state().columns->mass;
  masses.insert(masses.end(), added.particles.mass.begin(), added.particles.mass.end());
  Scene prepared = scene_for_masses(scene_, masses, !halo_shapes().empty());
  prepare_modules(prepared, added);
  if (prepared != scene_) reconfigure(prepared);
  // New particles take the scene's softening, so that the number of different softenings stays bounded.
  added.particles.optional_columns.erase(std::string(kSofteningColumn));
  if (scene_.own_softenings)
    std::ranges::fill(make_optional_column(added.particles, kSofteningColumn), *scene_.softening);

  // The old particles keep their arrays of positions and velocities. The modules start again from the fields.
  const Store old = propagator_->to_host(state());
  Store joined, tail;
  joined.time = time();
  joined.steps = steps();
  joined.columns = present_columns();
  joined.edit_columns().append(added.particles);
  free_motion(joined.edit_columns());
  const std::initializer_list<const ArrayLayout*> motion = {&kPositions, &kVelocities, &kPositions64,
                                                            &kVelocities64};
  for (const ArrayLayout* const layout : motion) joined.set(*layout, old.entry(*layout).array);
  Frame new_frame = frame();
  fit_unit_of_mass(joined, new_frame);
  set_motion(tail, kPositions, kVelocities, added, new_frame);
  if (old.has(kPositions64)) set_motion(tail, kPositions64, kVelocities64, added, new_frame);
  joined.insert(size(), tail);
  ForceSetup setup = make_force_setup(scene_, new_frame, *joined.columns, joined.view(kPositions));
  install({scene_, device_, new_frame, std::move(setup), halo_shapes()}, std::move(joined), states_->origin,
          nullptr);
}

}  // namespace sombrero
